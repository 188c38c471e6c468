//! Instructions that most x86-64 processors have, but that a build for all of them may not assume.

/// Runs `work`, compiled for AVX2 and the bit-counting instructions if this processor has them. That reaches only
/// code which is inlined into `work`. The result is the same either way, since Rust fuses no arithmetic by itself.
#[inline(always)]
pub(crate) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn extended<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: each of them was just detected.
            return unsafe { extended(work) };
        }
    }
    work()
}
