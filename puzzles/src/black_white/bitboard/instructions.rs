//! Chooses the processor's instructions at run time.

/// Tells a job which instructions it runs with.
#[derive(Clone, Copy)]
pub struct Instructions(Option<Avx512>);

impl Instructions {
    pub const PORTABLE: Self = Self(None);

    #[inline(always)]
    pub fn avx512(self) -> Option<Avx512> {
        self.0
    }
}

/// Exists only if the processor has every feature of `with_avx512`.
#[derive(Clone, Copy)]
pub struct Avx512(#[cfg(not(target_arch = "x86_64"))] std::convert::Infallible);

impl Avx512 {
    /// The places of a word's set bits, lowest first, followed by zeros.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn places_of_bits(self, word: u64) -> [u8; 64] {
        // SAFETY: `self` shows that the processor has the features.
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        return unsafe { x86::places_of_bits(word) };
        #[cfg(not(target_arch = "x86_64"))]
        match self.0 {}
    }
}

/// Runs `job`, which is compiled three times: portably, for AVX2 and for AVX-512. Only code that is
/// inlined into `job` gets faster. The contest limits the program's size, so use this only for hot
/// code.
#[inline(never)]
pub fn with_best_instructions(job: impl FnOnce(Instructions)) {
    // SAFETY: each function is called only if the processor has every feature that it enables.
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    if x86::has_avx512() {
        return unsafe { x86::with_avx512(job) };
    } else if x86::has_avx2() {
        return unsafe { x86::with_avx2(job) };
    }
    job(Instructions::PORTABLE);
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::is_x86_feature_detected as has;
    use std::arch::x86_64::{__m512i, _mm512_maskz_compress_epi8};
    use std::mem::transmute;

    use super::{Avx512, Instructions};

    #[inline(never)]
    pub fn has_avx2() -> bool {
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub fn with_avx2(job: impl FnOnce(Instructions)) {
        job(Instructions::PORTABLE);
    }

    #[inline(never)]
    pub fn has_avx512() -> bool {
        has_avx2() && has!("avx512bw") && has!("avx512vl") && has!("avx512vbmi2")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512bw,avx512vl,avx512vbmi2")]
    pub fn with_avx512(job: impl FnOnce(Instructions)) {
        job(Instructions(Some(Avx512())));
    }

    #[inline]
    #[target_feature(enable = "avx512bw,avx512vbmi2")]
    pub fn places_of_bits(word: u64) -> [u8; 64] {
        let places: [u8; 64] = const {
            let (mut places, mut place) = ([0; 64], 0);
            while place < 64 {
                places[place] = place as u8;
                place += 1;
            }
            places
        };
        // SAFETY: any 64 bytes are a valid vector, and the other way round.
        #[allow(unsafe_code)]
        unsafe {
            let places = transmute::<[u8; 64], __m512i>(places);
            transmute::<__m512i, [u8; 64]>(_mm512_maskz_compress_epi8(word, places))
        }
    }
}
