//! The random numbers of the contest's tester: Java's `SecureRandom` with `SHA1PRNG`.

use sha1::{Digest, Sha1};

pub(super) struct JavaRandom {
    state: [u8; 20],
    block: [u8; 20],
    used: usize,
}

impl JavaRandom {
    pub fn new(seed: u64) -> Self {
        Self { state: Sha1::digest(seed.to_le_bytes()).into(), block: [0; 20], used: 20 }
    }

    fn next_block(&mut self) {
        self.block = Sha1::digest(self.state).into();
        self.used = 0;
        let before = self.state;
        let mut carry = 1;
        // Java's bytes are signed, and the carry inherits that.
        for (state, &output) in self.state.iter_mut().zip(&self.block) {
            let sum = i32::from(*state as i8) + i32::from(output as i8) + carry;
            (*state, carry) = (sum as u8, sum >> 8);
        }
        if self.state == before {
            self.state[0] = self.state[0].wrapping_add(1);
        }
    }

    fn bits(&mut self, count: usize) -> u64 {
        let mut value = 0;
        for _ in 0..count.div_ceil(8) {
            if self.used == self.block.len() {
                self.next_block();
            }
            value = value << 8 | u64::from(self.block[self.used]);
            self.used += 1;
        }
        value >> (count.next_multiple_of(8) - count)
    }

    /// Java's `nextInt(bound)`.
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        loop {
            let draw = self.bits(31);
            if bound.is_power_of_two() {
                return ((bound * draw) >> 31) as usize;
            }
            if draw - draw % bound + bound - 1 < 1 << 31 {
                return (draw % bound) as usize;
            }
        }
    }

    /// Java's `nextDouble()`.
    pub fn unit(&mut self) -> f64 {
        ((self.bits(26) << 27) + self.bits(27)) as f64 / (1u64 << 53) as f64
    }
}
