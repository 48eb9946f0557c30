//! A hash that is the same in every release, since variants and manual marks are found again by it.

/// FNV-1a over the parts, with SplitMix64's finish so that the low bits are as good as the high.
pub fn of(parts: &[&[u8]]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.iter().chain(&[0xFF]));
    let sum =
        bytes.fold(0xCBF2_9CE4_8422_2325, |sum: u64, byte| (sum ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01B3));
    let mixed = [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB)]
        .into_iter()
        .fold(sum, |sum, (shift, odd)| (sum ^ (sum >> shift)).wrapping_mul(odd));
    mixed ^ (mixed >> 31)
}
