//! Chooses the processor's instructions at run time.

/// Runs `job`, which is compiled twice: portably, and with AVX2 and related extensions. Only code
/// that is inlined into `job` gets faster. The contest limits the program's size, so use this only
/// for hot code.
#[inline(never)]
pub(super) fn with_best_instructions(job: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if has_modern_instructions() {
        // SAFETY: the check above found every CPU feature that `with_modern_instructions` enables.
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
