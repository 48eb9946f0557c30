//! A hash that is the same in every release, since variants and manual marks are found again by it.

/// FNV-1a over the parts, with SplitMix64's finish so that the low bits are as good as the high.
pub fn of(parts: &[&[u8]]) -> u64 {
    let mut sum: u64 = 0xCBF2_9CE4_8422_2325;
    for byte in parts.iter().flat_map(|part| part.iter().chain(&[0xFF])) {
        sum = (sum ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01B3);
    }
    sum = (sum ^ (sum >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    sum = (sum ^ (sum >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    sum ^ (sum >> 31)
}

/// A number in `[0, 1)` that looks random, and is the same in every run.
pub fn scattered(parts: &[&[u8]]) -> f64 {
    (of(parts) >> 11) as f64 / (1u64 << 53) as f64
}
