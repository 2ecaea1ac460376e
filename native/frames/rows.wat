;; Vector code for one row of pixels at a time. `rows.ts` lays out the memory, and leaves room after each row,
;; since every loop may read and write up to 32 bytes past its end.
(module
  (memory (export "memory") 1)

  ;; Pixels of four bytes become red, green and blue.
  (func (export "pack") (param $from i32) (param $end i32) (param $to i32) (param $isBgra i32)
    (local $order v128)
    (local.set $order
      (select
        (v128.const i8x16 2 1 0 6 5 4 10 9 8 14 13 12 0 0 0 0)
        (v128.const i8x16 0 1 2 4 5 6 8 9 10 12 13 14 0 0 0 0)
        (local.get $isBgra)))
    (loop $fourPixels
      (v128.store (local.get $to) (i8x16.swizzle (v128.load (local.get $from)) (local.get $order)))
      (local.set $to (i32.add (local.get $to) (i32.const 12)))
      (local.set $from (i32.add (local.get $from) (i32.const 16)))
      (br_if $fourPixels (i32.lt_u (local.get $from) (local.get $end)))))

  ;; Adds each byte of a row, times a weight, to its 16-bit sum.
  (func (export "add") (param $from i32) (param $end i32) (param $sums i32) (param $weight i32)
    (local $factor v128)
    (local.set $factor (i16x8.splat (local.get $weight)))
    (loop $sixteenBytes
      (v128.store (local.get $sums)
        (i16x8.add (v128.load (local.get $sums))
          (i16x8.mul (v128.load8x8_u (local.get $from)) (local.get $factor))))
      (v128.store offset=16 (local.get $sums)
        (i16x8.add (v128.load offset=16 (local.get $sums))
          (i16x8.mul (v128.load8x8_u offset=8 (local.get $from)) (local.get $factor))))
      (local.set $sums (i32.add (local.get $sums) (i32.const 32)))
      (local.set $from (i32.add (local.get $from) (i32.const 16)))
      (br_if $sixteenBytes (i32.lt_u (local.get $from) (local.get $end)))))

  ;; Averages the sums across. Each pixel's taps are the address of its first sum, and then `$pairs` pairs of
  ;; 16-bit weights. The weights down and across multiply to 2^15.
  (func (export "narrow") (param $taps i32) (param $pairs i32) (param $to i32) (param $end i32)
    (local $sums i32) (local $left i32) (local $total v128) (local $half v128) (local $byChannel v128)
    (local.set $half (v128.const i32x4 0x4000 0x4000 0x4000 0x4000))
    (local.set $byChannel (v128.const i8x16 0 1 6 7 2 3 8 9 4 5 10 11 0 0 0 0))
    (loop $pixel
      (local.set $sums (i32.load (local.get $taps)))
      (local.set $left (local.get $pairs))
      (local.set $total (local.get $half))
      (loop $pair
        (local.set $taps (i32.add (local.get $taps) (i32.const 4)))
        (local.set $total
          (i32x4.add (local.get $total)
            (i32x4.dot_i16x8_s
              (i8x16.swizzle (v128.load (local.get $sums)) (local.get $byChannel))
              (v128.load32_splat (local.get $taps)))))
        (local.set $sums (i32.add (local.get $sums) (i32.const 12)))
        (br_if $pair (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
      (local.set $total (i32x4.shr_s (local.get $total) (i32.const 15)))
      (local.set $total (i16x8.narrow_i32x4_s (local.get $total) (local.get $total)))
      (v128.store32_lane 0 (local.get $to) (i8x16.narrow_i16x8_u (local.get $total) (local.get $total)))
      (local.set $taps (i32.add (local.get $taps) (i32.const 4)))
      (local.set $to (i32.add (local.get $to) (i32.const 3)))
      (br_if $pixel (i32.lt_u (local.get $to) (local.get $end))))))
