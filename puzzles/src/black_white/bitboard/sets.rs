//! Union-find.

#[derive(Clone, Default)]
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn clear(&mut self) {
        self.parents.clear();
    }

    /// A new set of its own.
    pub fn add(&mut self) -> u32 {
        let member = self.parents.len() as u32;
        self.parents.push(member);
        member
    }

    #[inline]
    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// False if they were one set already.
    #[inline]
    pub fn join(&mut self, one: u32, other: u32) -> bool {
        let [one, other] = [self.root(one), self.root(other)];
        self.parents[one.max(other) as usize] = one.min(other);
        one != other
    }
}

#[test]
fn joining_is_transitive_and_says_when_it_is_news() {
    let mut sets = DisjointSets::default();
    let [a, b, c, apart] = [(); 4].map(|()| sets.add());
    assert!(sets.join(b, c) && sets.join(a, c) && !sets.join(b, a));
    assert_ne!(sets.root(a), sets.root(apart));
}
