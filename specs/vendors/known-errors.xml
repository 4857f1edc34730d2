<?xml version="1.0" encoding="UTF-8"?>
<!--
  Where a vendor's pseudocode disagrees with the vendor's processors. These are in version 3.5.2 of the Intrinsics
  Guide. The spec command finds each again, and can put it to a processor. See docs/spec.md.
-->
<known-errors>
  <error vendor="intel" summary="the index is looked for among the bits of the first string, and not among the matches">
    <entries>_mm_cmpistri _mm_cmpestri</entries>
    <evidence>
      With control 0, a = "\1" and an empty b, no character matches, and a processor gives 16. The pseudocode gives 0,
      the number of the lowest bit that is set in a. These two entries have the next error as well.
    </evidence>
  </error>

  <error vendor="intel" summary="the matches are listed by the characters of the wrong string">
    <entries>_mm_cmp?strm _mm_cmp?strc _mm_cmp?stro</entries>
    <evidence>
      A processor makes one bit for each character of b. The pseudocode makes one for each character of a, and once it
      has seen the end of b it takes all of b as ended for the later characters of a. With control 0, a = "\4\1" and
      b = "\1", a processor sets OF, since b's first character is in a. The pseudocode clears it.
    </evidence>
  </error>

  <error vendor="intel" summary="a negative length is not replaced by its absolute value">
    <entries>_mm_cmpestrz _mm_cmpestrs</entries>
    <evidence>
      With control 0 and a length of -15, a processor sets the flag, since 15 characters do not fill the register. The
      entry declares the length as unsigned, and so clears it. Read as signed, it would be wrong for -16 instead.
    </evidence>
  </error>

  <error vendor="intel" summary="the widths of the two reflected operands are swapped, so half of the data is lost">
    <entries>_mm_crc32_u64</entries>
    <evidence>For a CRC of 0 and the data 1, a processor gives 0x493c7d27, and the pseudocode 0.</evidence>
  </error>

  <error vendor="intel" summary="the bit that is rotated out comes back in at bit 0, and not at bit 63">
    <entries>_rotr64</entries>
    <evidence>Rotating 1 by one place, a processor gives 0x8000000000000000, and the pseudocode 1.</evidence>
  </error>

  <error vendor="intel" summary="only the low byte is compared with 64 ones, so the test never succeeds">
    <entries>_kortest_mask64_u8</entries>
    <evidence>
      With a mask of 64 ones, Bochs sets CF, and the pseudocode stores 0. The entries for the narrower masks, and
      _kortestc_mask64_u8 for this instruction, agree with the definition.
    </evidence>
  </error>
</known-errors>
