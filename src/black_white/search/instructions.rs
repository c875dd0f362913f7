//! Chooses the processor's instructions at run time.

/// Runs `job`, which is compiled twice: portably, and for AVX2 and its companions. Only what is
/// inlined into it gains. The contest limits the program's size, so this is for hot code alone.
#[inline(never)]
pub(super) fn with_best_instructions(job: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if has_modern_instructions() {
        // SAFETY: the processor has just been seen to have every feature that it is built with.
        #[allow(unsafe_code)]
        return unsafe { with_modern_instructions(job) };
    }
    job();
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_modern_instructions(job: impl FnOnce()) {
    job();
}

#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn has_modern_instructions() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
}
