//! The inner loop of the sieve for amounts: the union of stretches of bytes, compiled with and without AVX2.

/// Stretches come in chunks of this many bytes.
pub(super) const CHUNK: usize = 32;

/// Adds to `union` the stretches of its length that start at these places.
#[inline]
#[allow(unsafe_code, reason = "the instructions are chosen at run time")]
pub(super) fn join<const COUNT: usize>(union: &mut [u8], bytes: &[u8], places: [usize; COUNT]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(union, bytes, places) };
    }
    portable(union, bytes, places);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2<const COUNT: usize>(union: &mut [u8], bytes: &[u8], places: [usize; COUNT]) {
    portable(union, bytes, places);
}

#[inline(always)]
fn portable<const COUNT: usize>(union: &mut [u8], bytes: &[u8], places: [usize; COUNT]) {
    let union = union.as_chunks_mut::<CHUNK>().0;
    let mut stretches: [&[[u8; CHUNK]]; COUNT] = [&[]; COUNT];
    for (stretch, place) in stretches.iter_mut().zip(places) {
        *stretch = &bytes[place..].as_chunks().0[..union.len()];
    }
    for (index, joined) in union.iter_mut().enumerate() {
        let mut all = *joined;
        for stretch in stretches {
            all.iter_mut().zip(&stretch[index]).for_each(|(byte, more)| *byte |= more);
        }
        *joined = all;
    }
}
