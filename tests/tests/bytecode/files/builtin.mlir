module @sink {
  func.func private @declared(tensor<*xf32>, memref<2x?xf32>, memref<*xi8, 3>, memref<4xf32, strided<[2], offset: ?>, 1>, vector<2x[4]xbf16>, tuple<i1, si7, ui64, index, none>, () -> ((i1) -> i1))
  func.func nested @quantized(%a: tensor<2x!quant.uniform<u8<1:255>:f32, 0.1:128>>, %b: tensor<2x3x!quant.uniform<i4:f32:1, {0.5:3, 1.0e-30, 2.0:-7}>>, %c: !quant.any<i8:f32>, %d: !quant.any<i16<-4:4>>, %e: !quant.calibrated<f32<-1.5:2.0>>, %f: tensor<4x4x!quant.uniform<i8:f32:{0:2, 1:2}, {{1.0:1, 2.0}, {3.0, 4.0:-2}}>>) {
    return
  }
  func.func @main(%p: i1 loc("p"), %x: f32 {t.a = 1}) -> f32 attributes {
    t.ints = [-3 : i8, -3 : i16, 255 : ui8, 18446744073709551615 : ui64, -5 : i128, 5 : i65, -1 : i4, 3 : index, true],
    t.floats = [1.5 : f16, 0.1 : bf16, 1.0e-45 : f32, 7.038531e-26 : f32, 0x7FC00001 : f32, -0.0, 1.0e300, 0xFFF0000000000000 : f64, 1.5 : f80, 1.5 : f128, 1.5 : f8E4M3FN, 1.5 : tf32],
    t.dense = [dense<[[1, -2], [3, 4]]> : tensor<2x2xi4>, dense<(1.0, -2.0)> : tensor<3xcomplex<f32>>, dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i16>>, dense<[true, false, false]> : tensor<3xi1>, dense<true> : tensor<30xi1>, dense<> : tensor<2x0xf32>, dense<[1.0, 2.0]> : vector<2xf8E5M2>, dense<[[7]]> : tensor<1x1xindex>, dense<["a", "b\0A"]> : tensor<2x!t.string>, dense<"s"> : tensor<2x!t.string>, dense<[1.0, 2.5]> : tensor<2xf80>, dense<[1.0, 2.5]> : tensor<2xtf32>, dense<[1, -2]> : tensor<2xi128>],
    t.sparse = [sparse<[[0, 1], [2, 3]], [1.5, 1.5]> : tensor<3x4xf32>, sparse<[[1, 1]], [2]> : tensor<3x4xi8>, sparse<> : tensor<2xi8>],
    t.arrays = [array<i64>, array<i1: true, false>, array<f32: 1.5, -2.0>, array<i8: -1>],
    t.names = [@a, @a::@"b c"::@d, "é\00\22\\\FF", "typed" : i32, unit, {"odd name" = 1, plain}],
    t.maps = [affine_map<(d0, d1)[s0] -> (d0 + 5, d1 * s0, (d0 + d1) mod 3, d0 floordiv 7, d1 ceildiv 9 - d0)>, affine_map<(d0, d1, d2) -> (d2, d0, d1)>, affine_map<(d0, d1, d2) -> (d2, d0)>, affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 == 0)>],
    t.location = loc(callsite("f"("a.py":1:2) at fused<"why">["b.py":3:4 to 5:6, "c"])),
    t.resources = [dense_resource<weights> : tensor<2xi32>, dense_resource<gone> : tensor<2xi32>],
    t.own = #t.thing<1, [2]>
  } {
    %0:2 = "t.pair"(%x, %x) <{k = 1 : i64}> ({
      "t.use"(%x, %x) : (f32, f32) -> ()
    }, {}, { ^bb0: }) : (f32, f32) -> (f32, f32) loc(fused["one", "two"])
    "t.branch"(%0#1)[^bb2] : (f32) -> ()
  ^bb1:
    return %y : f32
  ^bb2(%z: f32):
    %y = func.call @main(%p, %z) : (i1, f32) -> f32
    "t.branch"()[^bb1] : () -> ()
  }
}
{-# dialect_resources: { builtin: { weights: "0x080000000100000002000000" } }, external_resources: { tool: { note: "hello", flag: true } } #-}
