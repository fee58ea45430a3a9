// The expected values are those of TensorFlow 2.21's CPU kernels on x86-64.
func.func @main() {
  %a0 = arith.constant dense<[(0x7F800000, 0x7F800000), (0xFF800000, 0xFF800000), (0.0, 0xFF800000)]> : tensor<3xcomplex<f32>>
  %r0 = "tf.Cos"(%a0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(0x7F800000, 0xFFC00000), (0x7F800000, 0xFFC00000), (0x7F800000, 0.0)]> : tensor<3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[(0x7F800000, 0xFF800000), (0xFF800000, 0xFF800000), (0.0, 0xFF800000)]> : tensor<3xcomplex<f32>>
  %r0 = "tf.Cosh"(%a0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(0x7F800000, 0xFFC00000), (0x7F800000, 0xFFC00000), (0xFFC00000, 0.0)]> : tensor<3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[(0x7FC00000, 0xFF800000), (0x7F800000, 0x7F800000), (0xFF800000, 0x7FC00000)]> : tensor<3xcomplex<f32>>
  %r0 = "tf.Inv"(%a0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(0.0, 0.0), (0.0, -0.0), (-0.0, -0.0)]> : tensor<3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[(0x7FC00000, 0xFF800000), (0x7F800000, 0x7F800000), (0xFF800000, 0x7FC00000)]> : tensor<3xcomplex<f32>>
  %r0 = "tf.Reciprocal"(%a0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(0.0, 0.0), (0.0, -0.0), (-0.0, -0.0)]> : tensor<3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[(0x7F800000, 0x7F800000), (0xFF800000, 0xFF800000), (0.0, 0xFF800000)]> : tensor<3xcomplex<f32>>
  %r0 = "tf.Sin"(%a0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(0xFFC00000, 0x7F800000), (0xFFC00000, 0x7F800000), (0.0, 0xFF800000)]> : tensor<3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[(0x7F800000, 0xFF800000), (0xFF800000, 0xFF800000), (0.0, 0xFF800000)]> : tensor<3xcomplex<f32>>
  %r0 = "tf.Sinh"(%a0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(0x7F800000, 0xFFC00000), (0x7F800000, 0xFFC00000), (0.0, 0xFFC00000)]> : tensor<3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[(0x7FC00000, -200.0), (0x7F800000, -0.0), (0xFF800000, 0.0)]> : tensor<3xcomplex<f32>>
  %r0 = "tf.Tan"(%a0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(0x7FC00000, 0x7FC00000), (0x7FC00000, -0.0), (0x7FC00000, 0.0)]> : tensor<3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-0.7, -0.5, -20.0]> : tensor<3xf64>
  %r0 = "tf.LeakyRelu"(%a0) : (tensor<3xf64>) -> tensor<3xf64>
  check.expect_eq_const %r0, dense<[-0.14000000208616256, -0.10000000149011612, -4.000000059604645]> : tensor<3xf64>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[(0x7F800000, 0xFF800000), (0.0, 0x7F800000), (-200.0, 0x7FC00000)]> : tensor<3xcomplex<f32>>
  %r0 = "tf.Tanh"(%a0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(1.0, -0.0), (0.0, 0x7FC00000), (0x7FC00000, 0x7FC00000)]> : tensor<3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[(0.0, -2.0), (1.0, 1.0), (-2.0, 0.0)]> : tensor<3xcomplex<f32>>
  %a1 = arith.constant dense<[(0x7F800000, 0x7F800000), (0x7F800000, 0xFF800000), (0xFF800000, 0x7F800000)]> : tensor<3xcomplex<f32>>
  %r0 = "tf.DivNoNan"(%a0, %a1) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(-0.0, -0.0), (0.0, 0.0), (0.0, 0.0)]> : tensor<3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[(1.0, 0.0)]> : tensor<1xcomplex<f32>>
  %a1 = arith.constant dense<[(0x7F800000, 0xFF800000)]> : tensor<1xcomplex<f32>>
  %r0 = "tf.Xdivy"(%a0, %a1) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  check.expect_eq_const %r0, dense<[(0.0, 0.0)]> : tensor<1xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-2.5, 3.0, 7.0]> : tensor<3xf64>
  %a1 = arith.constant dense<[0.0, -1.0, -2.0]> : tensor<3xf64>
  %r0 = "tf.LeakyReluGrad"(%a0, %a1) : (tensor<3xf64>, tensor<3xf64>) -> tensor<3xf64>
  check.expect_eq_const %r0, dense<[-0.5000000074505806, 0.6000000089406967, 1.4000000208616257]> : tensor<3xf64>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000, 0x7F800000, 0xFF800000]> : tensor<3xf32>
  %a1 = arith.constant dense<[-0.7, -1.0, 0xFF800000]> : tensor<3xf32>
  %r0 = "tf.Relu6Grad"(%a0, %a1) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[0x7FC00000, 0xFFC00000, 0xFFC00000]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000, 0x7F800000, 0xFF800000]> : tensor<3xf32>
  %a1 = arith.constant dense<[-2.0, -1.0, 0xFF800000]> : tensor<3xf32>
  %r0 = "tf.ReluGrad"(%a0, %a1) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[0x7FC00000, 0xFFC00000, 0xFFC00000]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0.5, -2.0, -0.7001953]> : tensor<3xf16>
  %a1 = arith.constant dense<0x7E00> : tensor<3xf16>
  %r0 = "tf.SeluGrad"(%a0, %a1) : (tensor<3xf16>, tensor<3xf16>) -> tensor<3xf16>
  check.expect_eq_const %r0, dense<0x7E00> : tensor<3xf16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-0.7]> : tensor<1xf32>
  %a1 = arith.constant dense<[7.0]> : tensor<1xf32>
  %r0 = "tf.TanhGrad"(%a0, %a1) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  check.expect_eq_const %r0, dense<[3.57]> : tensor<1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0xFF800000, -0.0, -1.0]> : tensor<3xf32>
  %a1 = arith.constant dense<[-0.0, 0x7FC00000, 0x7FC00000]> : tensor<3xf32>
  %a2 = arith.constant dense<[0x7FC00000, 0.5, 0.0]> : tensor<3xf32>
  %r0 = "tf.ClipByValue"(%a0, %a1, %a2) : (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[-0.0, -0.0, -1.0]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-1.0e+10, 65536.0, 4.2949673e+09]> : tensor<3xf32>
  %r0 = "tf.Cast"(%a0) : (tensor<3xf32>) -> tensor<3xi8>
  check.expect_eq_const %r0, dense<0> : tensor<3xi8>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[1.0e+10, 4.2949673e+09, 9.223372e+18]> : tensor<3xf32>
  %r0 = "tf.Cast"(%a0) : (tensor<3xf32>) -> tensor<3xi32>
  check.expect_eq_const %r0, dense<-2147483648> : tensor<3xi32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-104.0, -129.0, 3.0e+09]> : tensor<3xf32>
  %r0 = "tf.Cast"(%a0) : (tensor<3xf32>) -> tensor<3xui8>
  check.expect_eq_const %r0, dense<[152, 127, 0]> : tensor<3xui8>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-3.0, -128.9, 4.2949673e+09]> : tensor<3xf32>
  %r0 = "tf.Cast"(%a0) : (tensor<3xf32>) -> tensor<3xui32>
  check.expect_eq_const %r0, dense<[4294967293, 4294967168, 0]> : tensor<3xui32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-2.0, -104.0, -70000.0]> : tensor<3xf32>
  %r0 = "tf.Cast"(%a0) : (tensor<3xf32>) -> tensor<3xui64>
  check.expect_eq_const %r0, dense<[18446744073709551614, 18446744073709551512, 18446744073709481616]> : tensor<3xui64>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[1.0004882821813226, 65519.999]> : tensor<2xf64>
  %r0 = "tf.Cast"(%a0) : (tensor<2xf64>) -> tensor<2xf16>
  check.expect_eq_const %r0, dense<[1.0, 0x7C00]> : tensor<2xf16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0, 1, 2, 3, 7, 63, 64, 18446744073709551615, 18446744073709551614, 9223372036854775808, 16777217, 16842753, 1152921573326323713, 65520, 257, 300]> : tensor<16xui64>
  %r0 = "tf.Cast"(%a0) : (tensor<16xui64>) -> tensor<16xf32>
  check.expect_eq_const %r0, dense<[0.0, 1.0, 2.0, 3.0, 7.0, 63.0, 64.0, 1.8446744e+19, 1.8446744e+19, 9.223372e+18, 1.6777216e+07, 1.6842752e+07, 1.1529216e+18, 65520.0, 257.0, 300.0]> : tensor<16xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7FC00000, -3.4028235e+38, 0x7FC00000], [0x7FC00000, -3.4028235e+38, -3.4028235e+38], [0xFF800000, 0xFF800000, -3.4028235e+38]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<1> : tensor<i32>
  %r0 = "tf.ArgMax"(%a0, %a1) : (tensor<3x3xf32>, tensor<i32>) -> tensor<3xi64>
  check.expect_eq_const %r0, dense<0> : tensor<3xi64>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7FC00000, 3.4028235e+38, 0x7FC00000], [0x7FC00000, 3.4028235e+38, 3.4028235e+38], [0x7F800000, 0x7F800000, 3.4028235e+38]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<1> : tensor<i32>
  %r0 = "tf.ArgMin"(%a0, %a1) : (tensor<3x3xf32>, tensor<i32>) -> tensor<3xi64>
  check.expect_eq_const %r0, dense<0> : tensor<3xi64>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0xFF800000, 0.0, 0x7FC00000], [-0.0, -0.0, 0x7FC00000], [-2.0, -2.0, 0x7FC00000]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<2> : tensor<i32>
  %r0, %r1 = "tf.TopKV2"(%a0, %a1) : (tensor<3x3xf32>, tensor<i32>) -> (tensor<3x2xf32>, tensor<3x2xi32>)
  check.expect_eq_const %r0, dense<[[0.0, 0xFF800000], [-0.0, -0.0], [-2.0, -2.0]]> : tensor<3x2xf32>
  check.expect_eq_const %r1, dense<[[1, 0], [0, 1], [0, 1]]> : tensor<3x2xi32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<0xFF800000> : tensor<3xf32>
  %a1 = arith.constant dense<0> : tensor<3xi32>
  %r0 = "tf.SegmentMax"(%a0, %a1) : (tensor<3xf32>, tensor<3xi32>) -> tensor<1xf32>
  check.expect_eq_const %r0, dense<[0xFF800000]> : tensor<1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<0x7F800000> : tensor<3xf32>
  %a1 = arith.constant dense<0> : tensor<3xi32>
  %r0 = "tf.SegmentMin"(%a0, %a1) : (tensor<3xf32>, tensor<3xi32>) -> tensor<1xf32>
  check.expect_eq_const %r0, dense<[0x7F800000]> : tensor<1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[1.0, 2.0, -0.7]> : tensor<3xf32>
  %a1 = arith.constant dense<[[0], [1], [2]]> : tensor<3x1xi32>
  %a2 = arith.constant dense<0x7FC00000> : tensor<3xf32>
  %r0 = "tf.TensorScatterMax"(%a0, %a1, %a2) : (tensor<3xf32>, tensor<3x1xi32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[1.0, 2.0, -0.7]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[1.0, 2.0, -0.7]> : tensor<3xf32>
  %a1 = arith.constant dense<[[0], [1], [2]]> : tensor<3x1xi32>
  %a2 = arith.constant dense<0x7FC00000> : tensor<3xf32>
  %r0 = "tf.TensorScatterMin"(%a0, %a1, %a2) : (tensor<3xf32>, tensor<3x1xi32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[1.0, 2.0, -0.7]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0x7FC00000], [1.0]], [[0.0], [-3.4028235e+38]]], [[[0xFF800000], [0x7FC00000]], [[1.0], [1.0]]], [[[1.0], [0x7FC00000]], [[0xFF800000], [0x7F800000]]]]> : tensor<3x2x2x1xf32>
  %r0 = "tf.MaxPool"(%a0) {ksize = [1 : i64, 2 : i64, 2 : i64, 1 : i64], strides = [1 : i64, 2 : i64, 2 : i64, 1 : i64], padding = "VALID"} : (tensor<3x2x2x1xf32>) -> tensor<3x1x1x1xf32>
  check.expect_eq_const %r0, dense<[[[[1.0]]], [[[1.0]]], [[[0x7F800000]]]]> : tensor<3x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0x7FC00000], [1.0]], [[0.0], [-3.4028235e+38]]], [[[0xFF800000], [0x7FC00000]], [[1.0], [1.0]]], [[[1.0], [0x7FC00000]], [[0xFF800000], [0x7F800000]]]]> : tensor<3x2x2x1xf32>
  %a1 = arith.constant dense<[1, 2, 2, 1]> : tensor<4xi32>
  %a2 = arith.constant dense<[1, 2, 2, 1]> : tensor<4xi32>
  %r0 = "tf.MaxPoolV2"(%a0, %a1, %a2) {padding = "VALID"} : (tensor<3x2x2x1xf32>, tensor<4xi32>, tensor<4xi32>) -> tensor<3x1x1x1xf32>
  check.expect_eq_const %r0, dense<[[[[1.0]]], [[[1.0]]], [[[0x7F800000]]]]> : tensor<3x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[[0x7F800000], [0x7F800000]], [[0.0], [-3.4028235e+38]]]], [[[[0xFF800000], [1.0]], [[0.0], [0x7F800000]]]], [[[[1.0], [0x7F800000]], [[-3.4028235e+38], [-3.4028235e+38]]]]]> : tensor<3x1x2x2x1xf32>
  %a1 = arith.constant dense<0x7F800000> : tensor<3x1x1x1x1xf32>
  %a2 = arith.constant dense<1.0> : tensor<3x1x1x1x1xf32>
  %r0 = "tf.MaxPool3DGrad"(%a0, %a1, %a2) {ksize = [1 : i64, 1 : i64, 2 : i64, 2 : i64, 1 : i64], strides = [1 : i64, 1 : i64, 2 : i64, 2 : i64, 1 : i64], padding = "VALID"} : (tensor<3x1x2x2x1xf32>, tensor<3x1x1x1x1xf32>, tensor<3x1x1x1x1xf32>) -> tensor<3x1x2x2x1xf32>
  check.expect_eq_const %r0, dense<0.0> : tensor<3x1x2x2x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0x7FC00000], [0x7FC00000]], [[0xFF800000], [0xFF800000]]], [[[0x7FC00000], [0xFF800000]], [[0xFF800000], [0xFF800000]]], [[[0xFF800000], [0x7FC00000]], [[0xFF800000], [0xFF800000]]]]> : tensor<3x2x2x1xf32>
  %a1 = arith.constant dense<0.0> : tensor<2x2x1xf32>
  %r0 = "tf.Dilation2D"(%a0, %a1) {strides = [1 : i64, 1 : i64, 1 : i64, 1 : i64], rates = [1 : i64, 1 : i64, 1 : i64, 1 : i64], padding = "VALID"} : (tensor<3x2x2x1xf32>, tensor<2x2x1xf32>) -> tensor<3x1x1x1xf32>
  check.expect_eq_const %r0, dense<-3.4028235e+38> : tensor<3x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[1, 4, 4, 1]> : tensor<4xi32>
  %a1 = arith.constant dense<[[[[0x7F800000]], [[1.0]]], [[[1.0]], [[0x7FC00000]]]]> : tensor<2x2x1x1xf32>
  %a2 = arith.constant dense<1.0> : tensor<1x2x2x1xf32>
  %r0 = "tf.Conv2DBackpropInput"(%a0, %a1, %a2) {strides = [1 : i64, 2 : i64, 2 : i64, 1 : i64], padding = "VALID"} : (tensor<4xi32>, tensor<2x2x1x1xf32>, tensor<1x2x2x1xf32>) -> tensor<1x4x4x1xf32>
  check.expect_eq_const %r0, dense<[[[[0x7F800000], [1.0], [0x7F800000], [1.0]], [[1.0], [0x7FC00000], [1.0], [0x7FC00000]], [[0x7F800000], [1.0], [0x7F800000], [1.0]], [[1.0], [0x7FC00000], [1.0], [0x7FC00000]]]]> : tensor<1x4x4x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0xFF800000], [-3.4028235e+38]], [[0xFF800000], [0.0]]]]> : tensor<1x2x2x1xf32>
  %a1 = arith.constant dense<[4, 3]> : tensor<2xi32>
  %r0 = "tf.ResizeBilinear"(%a0, %a1) {half_pixel_centers = false} : (tensor<1x2x2x1xf32>, tensor<2xi32>) -> tensor<1x4x3x1xf32>
  check.expect_eq_const %r0, dense<[[[[0xFFC00000], [0xFFC00000], [-3.4028235e+38]], [[0xFFC00000], [0xFFC00000], [-1.7014117e+38]], [[0xFFC00000], [0xFFC00000], [0.0]], [[0xFFC00000], [0xFFC00000], [0.0]]]]> : tensor<1x4x3x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0.0], [0x7FC00000]], [[0xFF800000], [0.0]]]]> : tensor<1x2x2x1xf32>
  %a1 = arith.constant dense<[4, 3]> : tensor<2xi32>
  %r0 = "tf.ResizeBicubic"(%a0, %a1) {half_pixel_centers = false} : (tensor<1x2x2x1xf32>, tensor<2xi32>) -> tensor<1x4x3x1xf32>
  check.expect_eq_const %r0, dense<0x7FC00000> : tensor<1x4x3x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0xFF800000], [1.0]], [[0x7FC00000], [0x7FC00000]]]]> : tensor<1x2x2x1xf32>
  %a1 = arith.constant dense<[[0.0, 0.0, 1.0, 1.0]]> : tensor<1x4xf32>
  %a2 = arith.constant dense<[0]> : tensor<1xi32>
  %a3 = arith.constant dense<[3, 2]> : tensor<2xi32>
  %r0 = "tf.CropAndResize"(%a0, %a1, %a2, %a3) {method = "nearest"} : (tensor<1x2x2x1xf32>, tensor<1x4xf32>, tensor<1xi32>, tensor<2xi32>) -> tensor<1x3x2x1xf32>
  check.expect_eq_const %r0, dense<[[[[0xFF800000], [1.0]], [[0x7FC00000], [0x7FC00000]], [[0x7FC00000], [0x7FC00000]]]]> : tensor<1x3x2x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[(0x7F800000, 0.0), (0xFF800000, 0.0), (1.0, 0.0), (0xFF800000, 0.0)], [(0.0, 0.0), (0x7FC00000, 0.0), (0x7FC00000, 0.0), (0x7F800000, 0.0)], [(1.0, 0.0), (0xFF800000, 0.0), (1.0, 0.0), (0xFF800000, 0.0)]]> : tensor<3x4xcomplex<f32>>
  %r0 = "tf.FFT"(%a0) : (tensor<3x4xcomplex<f32>>) -> tensor<3x4xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[(0xFFC00000, 0.0), (0x7F800000, 0xFFC00000), (0x7F800000, 0.0), (0x7F800000, 0xFFC00000)], [(0x7FC00000, 0.0), (0x7FC00000, 0x7FC00000), (0x7FC00000, 0.0), (0x7FC00000, 0x7FC00000)], [(0xFF800000, 0.0), (0.0, 0xFFC00000), (0x7F800000, 0.0), (0.0, 0xFFC00000)]]> : tensor<3x4xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[(0x7F800000, 0.0), (0xFF800000, 0.0), (-3.4028235e+38, 0.0), (0xFF800000, 0.0)], [(0.0, 0.0), (0x7FC00000, 0.0), (0xFF800000, 0.0), (0x7F800000, 0.0)], [(1.0, 0.0), (0.0, 0.0), (0x7FC00000, 0.0), (0xFF800000, 0.0)]]> : tensor<3x4xcomplex<f32>>
  %r0 = "tf.IFFT"(%a0) : (tensor<3x4xcomplex<f32>>) -> tensor<3x4xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[(0xFFC00000, 0.0), (0x7F800000, 0xFFC00000), (0x7F800000, 0.0), (0x7F800000, 0xFFC00000)], [(0x7FC00000, 0.0), (0x7F800000, 0x7FC00000), (0x7FC00000, 0.0), (0x7F800000, 0x7FC00000)], [(0x7FC00000, 0.0), (0x7FC00000, 0x7F800000), (0x7FC00000, 0.0), (0x7FC00000, 0xFF800000)]]> : tensor<3x4xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7F800000, 0xFF800000, 1.0, 0xFF800000], [0.0, 0x7FC00000, 0x7FC00000, 0x7F800000], [1.0, 0xFF800000, 1.0, 0xFF800000]]> : tensor<3x4xf32>
  %a1 = arith.constant dense<[4]> : tensor<1xi32>
  %r0 = "tf.RFFT"(%a0, %a1) : (tensor<3x4xf32>, tensor<1xi32>) -> tensor<3x3xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[(0xFFC00000, 0.0), (0x7F800000, 0xFFC00000), (0x7F800000, 0.0)], [(0x7FC00000, 0.0), (0x7FC00000, 0x7FC00000), (0x7FC00000, 0.0)], [(0xFF800000, 0.0), (0.0, 0xFFC00000), (0x7F800000, 0.0)]]> : tensor<3x3xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[(0.0, 0.0), (0x7F800000, 0.0), (0x7F800000, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0), (0.0, 0.0)], [(3.4028235e+38, 0.0), (0x7F800000, 0.0), (1.0, 0.0)]]> : tensor<3x3xcomplex<f32>>
  %a1 = arith.constant dense<[4]> : tensor<1xi32>
  %r0 = "tf.IRFFT"(%a0, %a1) : (tensor<3x3xcomplex<f32>>, tensor<1xi32>) -> tensor<3x4xf32>
  check.expect_eq_const %r0, dense<[[0x7F800000, 0xFF800000, 0xFFC00000, 0xFF800000], [0x7F800000, 0.25, 0xFF800000, 0.25], [0x7F800000, 8.5070587e+37, 0xFF800000, 8.5070587e+37]]> : tensor<3x4xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<0.0> : tensor<f32>
  %a1 = arith.constant dense<0x7F800000> : tensor<f32>
  %a2 = arith.constant dense<3> : tensor<i32>
  %r0 = "tf.LinSpace"(%a0, %a1, %a2) : (tensor<f32>, tensor<f32>, tensor<i32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[0.0, 0x7F800000, 0x7F800000]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0xFF800000, 0x7F800000, 0x7FC00000]> : tensor<3xf32>
  %a1 = arith.constant dense<[1.6388235, 1.6415687, 1.6443137]> : tensor<3xf32>
  %r0 = "tf.FakeQuantWithMinMaxArgsGradient"(%a0, %a1) {min = -1.500000000e+00 : f32, max = -1.000000015e-01 : f32, num_bits = 8 : i64, narrow_range = false} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[0xFFC00000, 0xFFC00000, 0x7FC00000]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-0.6286275, -0.4364706, -0.18392158]> : tensor<3xf32>
  %a1 = arith.constant dense<-1.5> : tensor<f32>
  %a2 = arith.constant dense<-0.1> : tensor<f32>
  %r0 = "tf.FakeQuantWithMinMaxVars"(%a0, %a1, %a2) {num_bits = 8 : i64, narrow_range = false} : (tensor<3xf32>, tensor<f32>, tensor<f32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[-0.6258823, -0.43372548, -0.18117647]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000]> : tensor<1xf32>
  %a1 = arith.constant dense<-1.5> : tensor<f32>
  %a2 = arith.constant dense<-0.1> : tensor<f32>
  %r0, %r1, %r2 = "tf.QuantizeV2"(%a0, %a1, %a2) {mode = "MIN_FIRST", narrow_range = false} : (tensor<1xf32>, tensor<f32>, tensor<f32>) -> (tensor<1xi8>, tensor<f32>, tensor<f32>)
  check.expect_eq_const %r0, dense<[0]> : tensor<1xi8>
  check.expect_eq_const %r1, dense<-1.5> : tensor<f32>
  check.expect_eq_const %r2, dense<0.0> : tensor<f32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<1.0> : tensor<3xf32>
  %a1 = arith.constant dense<[1.22, 0.0, 0.0]> : tensor<3xf32>
  %a2 = arith.constant dense<0.0> : tensor<f32>
  %a3 = arith.constant dense<0.0> : tensor<f32>
  %r0, %r1, %r2 = "tf.FakeQuantWithMinMaxVarsGradient"(%a0, %a1, %a2, %a3) {num_bits = 8 : i64, narrow_range = false} : (tensor<3xf32>, tensor<3xf32>, tensor<f32>, tensor<f32>) -> (tensor<3xf32>, tensor<f32>, tensor<f32>)
  check.expect_eq_const %r0, dense<1.0> : tensor<3xf32>
  check.expect_eq_const %r1, dense<0.0> : tensor<f32>
  check.expect_eq_const %r2, dense<0.0> : tensor<f32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<1.0> : tensor<3x1xf32>
  %a1 = arith.constant dense<[[1.22], [0.0], [0.0]]> : tensor<3x1xf32>
  %a2 = arith.constant dense<[0.0]> : tensor<1xf32>
  %a3 = arith.constant dense<[0.0]> : tensor<1xf32>
  %r0, %r1, %r2 = "tf.FakeQuantWithMinMaxVarsPerChannelGradient"(%a0, %a1, %a2, %a3) {num_bits = 8 : i64, narrow_range = false} : (tensor<3x1xf32>, tensor<3x1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<3x1xf32>, tensor<1xf32>, tensor<1xf32>)
  check.expect_eq_const %r0, dense<1.0> : tensor<3x1xf32>
  check.expect_eq_const %r1, dense<[0.0]> : tensor<1xf32>
  check.expect_eq_const %r2, dense<[0.0]> : tensor<1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-2.0, 65504.0, -65504.0, 65504.0, -2.0, -65504.0, -65504.0, 1.0, 65504.0]> : tensor<9xf16>
  %a1 = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8]> : tensor<9xi32>
  %a2 = arith.constant dense<[0, 0, 0, 1, 1, 1, 2, 2, 2]> : tensor<9xi32>
  %r0 = "tf.SparseSegmentSum"(%a0, %a1, %a2) : (tensor<9xf16>, tensor<9xi32>, tensor<9xi32>) -> tensor<3xf16>
  check.expect_eq_const %r0, dense<[-2.0, -2.0, 1.0]> : tensor<3xf16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-2.0, 65504.0, -65504.0, 65504.0, -2.0, -65504.0, -65504.0, 1.0, 65504.0]> : tensor<9xf16>
  %a1 = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8]> : tensor<9xi32>
  %a2 = arith.constant dense<[0, 0, 0, 1, 1, 1, 2, 2, 2]> : tensor<9xi32>
  %a3 = arith.constant dense<3> : tensor<i32>
  %r0 = "tf.SparseSegmentSumWithNumSegments"(%a0, %a1, %a2, %a3) : (tensor<9xf16>, tensor<9xi32>, tensor<9xi32>, tensor<i32>) -> tensor<3xf16>
  check.expect_eq_const %r0, dense<[-2.0, -2.0, 1.0]> : tensor<3xf16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-2.0, 65504.0, -65504.0, 65504.0, 65504.0, 0xFC00, -65504.0, 1.0, 65504.0]> : tensor<9xf16>
  %a1 = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8]> : tensor<9xi32>
  %a2 = arith.constant dense<[0, 0, 0, 1, 1, 1, 2, 2, 2]> : tensor<9xi32>
  %r0 = "tf.SparseSegmentMean"(%a0, %a1, %a2) : (tensor<9xf16>, tensor<9xi32>, tensor<9xi32>) -> tensor<3xf16>
  check.expect_eq_const %r0, dense<[-0.6665039, 0xFC00, 0.33325195]> : tensor<3xf16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-2.0, 65504.0, -65504.0, 65504.0, 65504.0, 0xFC00, -65504.0, 1.0, 65504.0]> : tensor<9xf16>
  %a1 = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8]> : tensor<9xi32>
  %a2 = arith.constant dense<[0, 0, 0, 1, 1, 1, 2, 2, 2]> : tensor<9xi32>
  %a3 = arith.constant dense<3> : tensor<i32>
  %r0 = "tf.SparseSegmentMeanWithNumSegments"(%a0, %a1, %a2, %a3) : (tensor<9xf16>, tensor<9xi32>, tensor<9xi32>, tensor<i32>) -> tensor<3xf16>
  check.expect_eq_const %r0, dense<[-0.6665039, 0xFC00, 0.33325195]> : tensor<3xf16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-2.0, 1.0, -2.0, -2.0, -65504.0, 65504.0, 65504.0, 65504.0, -65504.0]> : tensor<9xf16>
  %a1 = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8]> : tensor<9xi32>
  %a2 = arith.constant dense<[0, 0, 0, 1, 1, 1, 2, 2, 2]> : tensor<9xi32>
  %r0 = "tf.SparseSegmentSqrtN"(%a0, %a1, %a2) : (tensor<9xf16>, tensor<9xi32>, tensor<9xi32>) -> tensor<3xf16>
  check.expect_eq_const %r0, dense<[-1.7324219, -1.1542969, 37824.0]> : tensor<3xf16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-2.0, 1.0, -2.0, -2.0, -65504.0, 65504.0, 65504.0, 65504.0, -65504.0]> : tensor<9xf16>
  %a1 = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8]> : tensor<9xi32>
  %a2 = arith.constant dense<[0, 0, 0, 1, 1, 1, 2, 2, 2]> : tensor<9xi32>
  %a3 = arith.constant dense<3> : tensor<i32>
  %r0 = "tf.SparseSegmentSqrtNWithNumSegments"(%a0, %a1, %a2, %a3) : (tensor<9xf16>, tensor<9xi32>, tensor<9xi32>, tensor<i32>) -> tensor<3xf16>
  check.expect_eq_const %r0, dense<[-1.7324219, -1.1542969, 37824.0]> : tensor<3xf16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0xFC00, 65504.0, 1.0], [-0.0, 65504.0, 0xFC00], [-2.0, -65504.0, 0xFC00]]> : tensor<3x3xf16>
  %a1 = arith.constant dense<[[0.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]]> : tensor<3x3xf16>
  %r0, %r1 = "tf.SoftmaxCrossEntropyWithLogits"(%a0, %a1) : (tensor<3x3xf16>, tensor<3x3xf16>) -> (tensor<3xf16>, tensor<3x3xf16>)
  check.expect_eq_const %r0, dense<0xFE00> : tensor<3xf16>
  check.expect_eq_const %r1, dense<[[0.0, 0.0, 0.0], [0.0, 0.0, 0.0], [1.0, -1.0, 0.0]]> : tensor<3x3xf16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<200.0> : tensor<3xf16>
  %r0 = "tf.L2Loss"(%a0) : (tensor<3xf16>) -> tensor<f16>
  check.expect_eq_const %r0, dense<60000.0> : tensor<f16>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[1, 127, -1], [127, -1, -1], [-128, 127, -1]]> : tensor<3x3xi8>
  %a1 = arith.constant dense<[1]> : tensor<1xi32>
  %r0 = "tf.EuclideanNorm"(%a0, %a1) : (tensor<3x3xi8>, tensor<1xi32>) -> tensor<3xi8>
  check.expect_eq_const %r0, dense<1> : tensor<3xi8>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[-9223372036854775808, -9223372036854775807, -7, -2, -1, 0, 1, 2, 3, 7, 63, 64, 4611686018427387904, 9223372036854775806, 9223372036854775807]]> : tensor<1x15xi64>
  %a1 = arith.constant dense<[[0, 1, 2, 3, 7, 63, 64, 9223372036854775807, 9223372036854775806, 4611686018427387904, -1, -2, -7, -9223372036854775808, -9223372036854775807]]> : tensor<1x15xi64>
  %r0 = "tf.LowerBound"(%a0, %a1) : (tensor<1x15xi64>, tensor<1x15xi64>) -> tensor<1x15xi32>
  check.expect_eq_const %r0, dense<[[5, 6, 7, 8, 9, 10, 11, 14, 13, 12, 4, 3, 2, 0, 1]]> : tensor<1x15xi32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[-9223372036854775808, -9223372036854775807, -7, -2, -1, 0, 1, 2, 3, 7, 63, 64, 4611686018427387904, 9223372036854775806, 9223372036854775807]]> : tensor<1x15xi64>
  %a1 = arith.constant dense<[[0, 1, 2, 3, 7, 63, 64, 9223372036854775807, 9223372036854775806, 4611686018427387904, -1, -2, -7, -9223372036854775808, -9223372036854775807]]> : tensor<1x15xi64>
  %r0 = "tf.UpperBound"(%a0, %a1) : (tensor<1x15xi64>, tensor<1x15xi64>) -> tensor<1x15xi32>
  check.expect_eq_const %r0, dense<[[6, 7, 8, 9, 10, 11, 12, 15, 14, 13, 5, 4, 3, 1, 2]]> : tensor<1x15xi32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[9223372036854775806], [0]], [[9223372036854775807], [-1]]], [[[9223372036854775806], [9223372036854775807]], [[9223372036854775806], [-1]]], [[[9223372036854775806], [-1]], [[9223372036854775807], [0]]]]> : tensor<3x2x2x1xi64>
  %r0, %r1 = "tf.MaxPoolWithArgmax"(%a0) {ksize = [1 : i64, 2 : i64, 2 : i64, 1 : i64], strides = [1 : i64, 2 : i64, 2 : i64, 1 : i64], padding = "VALID"} : (tensor<3x2x2x1xi64>) -> (tensor<3x1x1x1xi64>, tensor<3x1x1x1xi64>)
  check.expect_eq_const %r0, dense<9223372036854775807> : tensor<3x1x1x1xi64>
  check.expect_eq_const %r1, dense<[[[[2]]], [[[1]]], [[[2]]]]> : tensor<3x1x1x1xi64>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StringStrip"(%a0) : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["caf\C3\A9!", "na\C3\AFve x_1", "hi", "a\0Bb  c", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %a1 = arith.constant dense<""> : tensor<!tf_type.string>
  %r0, %r1, %r2 = "tf.StringSplitV2"(%a0, %a1) {maxsplit = 1 : i64} : (tensor<17x!tf_type.string>, tensor<!tf_type.string>) -> (tensor<32x2xi64>, tensor<32x!tf_type.string>, tensor<2xi64>)
  check.expect_eq_const %r0, dense<[[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1], [3, 0], [3, 1], [4, 0], [4, 1], [5, 0], [5, 1], [7, 0], [7, 1], [8, 0], [8, 1], [9, 0], [9, 1], [10, 0], [10, 1], [11, 0], [11, 1], [12, 0], [12, 1], [13, 0], [13, 1], [14, 0], [14, 1], [15, 0], [15, 1], [16, 0], [16, 1]]> : tensor<32x2xi64>
  check.expect_eq_const %r1, dense<["caf\C3\A9!", "", "na\C3\AFve", "x_1", "hi", "", "a", "b  c \0B", "\D9\A34", "\C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3", "\CE\91\CE\A3", "K", "k K", "a.b+c{x}", "", "a{,2}", "", "[a]&b-~^", "", "a", "b\0A", "\FF\FEa", "", "baaac", "", "<a>", "1\5C", "\F0\9F\98\80", ""]> : tensor<32x!tf_type.string>
  check.expect_eq_const %r2, dense<[17, 2]> : tensor<2xi64>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexFullMatch"(%a0) {pattern = ".*?\5Cw+"} : (tensor<17x!tf_type.string>) -> tensor<17xi1>
  check.expect_eq_const %r0, dense<[false, true, false, false, false, false, false, false, true, false, false, false, false, false, true, false, false]> : tensor<17xi1>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "\5Cd", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["caf\C3\A9!", "na\C3\AFve x_<1>", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A3<4> \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,<2>}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> <1>\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "\5Cb", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["<>caf<>\C3\A9!", "<>na<>\C3\AF<>ve<> <>x_1<>", "\0B<>hi<>\0B", " \09\0A\0D\0C <>a<>\0B<>b<>  <>c<> \0B", "\D9\A3<>4<> \C2\B2", "<>a<>\C2\A0<>b<>\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "<>K<> <>k<> <>K<>", "<>a<>.<>b<>+<>c<>{<>x<>}", "<>a<>{,<>2<>}", "[<>a<>]&<>b<>-~^", "<>a<>\0A<>b<>\0A", "\FF\FE<>a<>", "<>baaac<>", "<<>a<>> <>1<>\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "[^\5Cw\5Cs]", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["caf<\C3\A9><!>", "na<\C3\AF>ve x_1", "<\0B>hi<\0B>", " \09\0A\0D\0C a<\0B>b  c <\0B>", "<\D9\A3>4 <\C2\B2>", "a<\C2\A0>b<\E2\80\83>", "", "<\C4\B0><\C3\9F><\C7\85><\CE\A3> <\CE\91><\CE\A3>", "K k K", "a<.>b<+>c<{>x<}>", "a<{><,>2<}>", "<[>a<]><&>b<-><~><^>", "a\0Ab\0A", "\FF\FEa", "baaac", "<<>a<>> 1<\5C>", "<\F0\9F\98\80>"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "\5Cp{^L}", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["caf\C3\A9<!>", "na\C3\AFve< >x<_><1>", "<\0B>hi<\0B>", "< ><\09><\0A><\0D><\0C>< >a<\0B>b< >< >c< ><\0B>", "<\D9\A3><4>< ><\C2\B2>", "a<\C2\A0>b<\E2\80\83>", "", "\C4\B0\C3\9F\C7\85\CE\A3< >\CE\91\CE\A3", "K< >k< >K", "a<.>b<+>c<{>x<}>", "a<{><,><2><}>", "<[>a<]><&>b<-><~><^>", "a<\0A>b<\0A>", "\FF\FEa", "baaac", "<<>a<>>< ><1><\5C>", "<\F0\9F\98\80>"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "\5CQa.b+\5CE", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "<a.b+>c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "a{,2}", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "<a{,2}>", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "[a&&b]", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["c<a>f\C3\A9!", "n<a>\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C <a>\0B<b>  c \0B", "\D9\A34 \C2\B2", "<a>\C2\A0<b>\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "<a>.<b>+c{x}", "<a>{,2}", "[<a>]<&><b>-~^", "<a>\0A<b>\0A", "\FF\FE<a>", "<b><a><a><a>c", "<<a>> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "[+--]", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b<+>c{x}", "a{<,>2}", "[a]&b<->~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "[\5Cw-a]", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["<c><a><f>\C3\A9!", "<n><a>\C3\AF<v><e> <x><_><1>", "\0B<h><i>\0B", " \09\0A\0D\0C <a>\0B<b>  <c> \0B", "\D9\A3<4> \C2\B2", "<a>\C2\A0<b>\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "<K> <k> <K>", "<a>.<b>+<c>{<x>}", "<a>{,<2>}", "[<a>]&<b><->~^", "<a>\0A<b>\0A", "\FF\FE<a>", "<b><a><a><a><c>", "<<a>> <1>\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "\5C141", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["c<a>f\C3\A9!", "n<a>\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C <a>\0Bb  c \0B", "\D9\A34 \C2\B2", "<a>\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "<a>.b+c{x}", "<a>{,2}", "[<a>]&b-~^", "<a>\0Ab\0A", "\FF\FE<a>", "b<a><a><a>c", "<<a>> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "a*", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["<>c<a>f<>\C3\A9<>!<>", "<>n<a>\C3\AF<>v<>e<> <>x<>_<>1<>", "<>\0B<>h<>i<>\0B<>", "<> <>\09<>\0A<>\0D<>\0C<> <a>\0B<>b<> <> <>c<> <>\0B<>", "<>\D9\A3<>4<> <>\C2\B2<>", "<a>\C2\A0<>b<>\E2\80\83<>", "<>", "<>\C4\B0<>\C3\9F<>\C7\85<>\CE\A3<> <>\CE\91<>\CE\A3<>", "<>K<> <>k<> <>K<>", "<a>.<>b<>+<>c<>{<>x<>}<>", "<a>{<>,<>2<>}<>", "<>[<a>]<>&<>b<>-<>~<>^<>", "<a>\0A<>b<>\0A<>", "<>\FF<>\FE<a>", "<>b<aaa>c<>", "<><<a>><> <>1<>\5C<>", "<>\F0\9F\98\80<>"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %r0 = "tf.StaticRegexReplace"(%a0) {pattern = "\5C<a\5C>", rewrite = "<\5C0>"} : (tensor<17x!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<<a>> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %a1 = arith.constant dense<"(\5Cw)(x)?"> : tensor<!tf_type.string>
  %a2 = arith.constant dense<"\5C2\5C1$1\5C\5C"> : tensor<!tf_type.string>
  %r0 = "tf.RegexReplace"(%a0, %a1, %a2) : (tensor<17x!tf_type.string>, tensor<!tf_type.string>, tensor<!tf_type.string>) -> tensor<17x!tf_type.string>
  check.expect_eq_const %r0, dense<["c$1\5Ca$1\5Cf$1\5C\C3\A9!", "n$1\5Ca$1\5C\C3\AFv$1\5Ce$1\5C x$1\5C_$1\5C1$1\5C", "\0Bh$1\5Ci$1\5C\0B", " \09\0A\0D\0C a$1\5C\0Bb$1\5C  c$1\5C \0B", "\D9\A34$1\5C \C2\B2", "a$1\5C\C2\A0b$1\5C\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K$1\5C k$1\5C K$1\5C", "a$1\5C.b$1\5C+c$1\5C{x$1\5C}", "a$1\5C{,2$1\5C}", "[a$1\5C]&b$1\5C-~^", "a$1\5C\0Ab$1\5C\0A", "\FF\FEa$1\5C", "b$1\5Ca$1\5Ca$1\5Ca$1\5Cc$1\5C", "<a$1\5C> 1$1\5C\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["caf\C3\A9!", "na\C3\AFve x_1", "\0Bhi\0B", " \09\0A\0D\0C a\0Bb  c \0B", "\D9\A34 \C2\B2", "a\C2\A0b\E2\80\83", "", "\C4\B0\C3\9F\C7\85\CE\A3 \CE\91\CE\A3", "K k K", "a.b+c{x}", "a{,2}", "[a]&b-~^", "a\0Ab\0A", "\FF\FEa", "baaac", "<a> 1\5C", "\F0\9F\98\80"]> : tensor<17x!tf_type.string>
  %a1 = arith.constant dense<"\5Cw+!"> : tensor<!tf_type.string>
  %r0 = "tf.RegexFullMatch"(%a0, %a1) : (tensor<17x!tf_type.string>, tensor<!tf_type.string>) -> tensor<17xi1>
  check.expect_eq_const %r0, dense<false> : tensor<17xi1>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<["\0B1\0B"]> : tensor<1x!tf_type.string>
  %r0 = "tf.StringToNumber"(%a0) : (tensor<1x!tf_type.string>) -> tensor<1xf32>
  check.expect_eq_const %r0, dense<[1.0]> : tensor<1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000, 0x7F800000, 0xFF800000, 0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 2.0, -2.0, 3.0, 0.1, -0.7, 7.0, 3.4028235e+38, -3.4028235e+38, 1.1754944e-38, 0xFFC00000]> : tensor<19xf32>
  %r0 = "tf.AsString"(%a0) : (tensor<19xf32>) -> tensor<19x!tf_type.string>
  check.expect_eq_const %r0, dense<["nan", "inf", "-inf", "0.000000", "-0.000000", "1.000000", "-1.000000", "0.500000", "-2.500000", "2.000000", "-2.000000", "3.000000", "0.100000", "-0.700000", "7.000000", "340282346638528859811704183484516925440.000000", "-340282346638528859811704183484516925440.000000", "0.000000", "-nan"]> : tensor<19x!tf_type.string>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[(0x7FC00000, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]], [[(0x7F800000, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]], [[(0.0, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]]]> : tensor<3x2x2xcomplex<f32>>
  %r0 = "tf.FFT2D"(%a0) : (tensor<3x2x2xcomplex<f32>>) -> tensor<3x2x2xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[[(0x7FC00000, 0.0), (0x7FC00000, 0.0)], [(0x7FC00000, 0.0), (0x7FC00000, 0.0)]], [[(0x7F800000, 0.0), (0xFFC00000, 0.0)], [(0xFFC00000, 0.0), (0x7F800000, 0.0)]], [[(0x7F800000, 0.0), (0xFF800000, 0.0)], [(0xFF800000, 0.0), (0x7F800000, 0.0)]]]> : tensor<3x2x2xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[(0x7FC00000, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]], [[(0x7F800000, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]], [[(0.0, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]]]> : tensor<3x2x2xcomplex<f32>>
  %r0 = "tf.IFFT2D"(%a0) : (tensor<3x2x2xcomplex<f32>>) -> tensor<3x2x2xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[[(0x7FC00000, 0.0), (0x7FC00000, 0.0)], [(0x7FC00000, 0.0), (0x7FC00000, 0.0)]], [[(0x7F800000, 0.0), (0xFFC00000, 0.0)], [(0xFFC00000, 0.0), (0x7F800000, 0.0)]], [[(0x7F800000, 0.0), (0xFF800000, 0.0)], [(0xFF800000, 0.0), (0x7F800000, 0.0)]]]> : tensor<3x2x2xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[(0x7FC00000, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]]], [[[(0x7F800000, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]]], [[[(0.0, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]]]]> : tensor<3x1x2x2xcomplex<f32>>
  %r0 = "tf.FFT3D"(%a0) : (tensor<3x1x2x2xcomplex<f32>>) -> tensor<3x1x2x2xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[[[(0x7FC00000, 0.0), (0x7FC00000, 0.0)], [(0x7FC00000, 0.0), (0x7FC00000, 0.0)]]], [[[(0x7F800000, 0.0), (0xFFC00000, 0.0)], [(0xFFC00000, 0.0), (0x7F800000, 0.0)]]], [[[(0x7F800000, 0.0), (0xFF800000, 0.0)], [(0xFF800000, 0.0), (0x7F800000, 0.0)]]]]> : tensor<3x1x2x2xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[(0x7FC00000, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]]], [[[(0x7F800000, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]]], [[[(0.0, 0.0), (1.0, 0.0)], [(1.0, 0.0), (0x7F800000, 0.0)]]]]> : tensor<3x1x2x2xcomplex<f32>>
  %r0 = "tf.IFFT3D"(%a0) : (tensor<3x1x2x2xcomplex<f32>>) -> tensor<3x1x2x2xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[[[(0x7FC00000, 0.0), (0x7FC00000, 0.0)], [(0x7FC00000, 0.0), (0x7FC00000, 0.0)]]], [[[(0x7F800000, 0.0), (0xFFC00000, 0.0)], [(0xFFC00000, 0.0), (0x7F800000, 0.0)]]], [[[(0x7F800000, 0.0), (0xFF800000, 0.0)], [(0xFF800000, 0.0), (0x7F800000, 0.0)]]]]> : tensor<3x1x2x2xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[0x7FC00000, 1.0], [1.0, 0x7F800000]], [[0x7F800000, 1.0], [1.0, 0x7F800000]], [[0.0, 1.0], [1.0, 0x7F800000]]]> : tensor<3x2x2xf32>
  %a1 = arith.constant dense<2> : tensor<2xi32>
  %r0 = "tf.RFFT2D"(%a0, %a1) : (tensor<3x2x2xf32>, tensor<2xi32>) -> tensor<3x2x2xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[[(0x7FC00000, 0.0), (0x7FC00000, 0.0)], [(0x7FC00000, 0.0), (0x7FC00000, 0.0)]], [[(0x7F800000, 0.0), (0xFFC00000, 0.0)], [(0xFFC00000, 0.0), (0x7F800000, 0.0)]], [[(0x7F800000, 0.0), (0xFF800000, 0.0)], [(0xFF800000, 0.0), (0x7F800000, 0.0)]]]> : tensor<3x2x2xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0x7FC00000, 1.0], [1.0, 0x7F800000]]], [[[0x7F800000, 1.0], [1.0, 0x7F800000]]], [[[0.0, 1.0], [1.0, 0x7F800000]]]]> : tensor<3x1x2x2xf32>
  %a1 = arith.constant dense<[1, 2, 2]> : tensor<3xi32>
  %r0 = "tf.RFFT3D"(%a0, %a1) : (tensor<3x1x2x2xf32>, tensor<3xi32>) -> tensor<3x1x2x2xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[[[(0x7FC00000, 0.0), (0x7FC00000, 0.0)], [(0x7FC00000, 0.0), (0x7FC00000, 0.0)]]], [[[(0x7F800000, 0.0), (0xFFC00000, 0.0)], [(0xFFC00000, 0.0), (0x7F800000, 0.0)]]], [[[(0x7F800000, 0.0), (0xFF800000, 0.0)], [(0xFF800000, 0.0), (0x7F800000, 0.0)]]]]> : tensor<3x1x2x2xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[(0x7F800000, 0.0), (1.0, 0.0)], [(0x7F800000, 0.0), (0x7F800000, 0.0)]], [[(0.0, 0.0), (0.0, 0.0)], [(0.0, 0.0), (0x7F800000, 0.0)]], [[(1.0, 0.0), (0x7F800000, 0.0)], [(0.0, 0.0), (0x7F800000, 0.0)]]]> : tensor<3x2x2xcomplex<f32>>
  %a1 = arith.constant dense<2> : tensor<2xi32>
  %r0 = "tf.IRFFT2D"(%a0, %a1) : (tensor<3x2x2xcomplex<f32>>, tensor<2xi32>) -> tensor<3x2x2xf32>
  check.expect_eq_const %r0, dense<[[[0x7F800000, 0xFFC00000], [0xFFC00000, 0xFFC00000]], [[0x7F800000, 0xFF800000], [0xFF800000, 0x7F800000]], [[0x7F800000, 0xFF800000], [0xFFC00000, 0xFFC00000]]]> : tensor<3x2x2xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[(0x7F800000, 0.0), (1.0, 0.0)], [(0x7F800000, 0.0), (0x7F800000, 0.0)]]], [[[(0.0, 0.0), (0.0, 0.0)], [(0.0, 0.0), (0x7F800000, 0.0)]]], [[[(1.0, 0.0), (0x7F800000, 0.0)], [(0.0, 0.0), (0x7F800000, 0.0)]]]]> : tensor<3x1x2x2xcomplex<f32>>
  %a1 = arith.constant dense<[1, 2, 2]> : tensor<3xi32>
  %r0 = "tf.IRFFT3D"(%a0, %a1) : (tensor<3x1x2x2xcomplex<f32>>, tensor<3xi32>) -> tensor<3x1x2x2xf32>
  check.expect_eq_const %r0, dense<[[[[0x7F800000, 0xFFC00000], [0xFFC00000, 0xFFC00000]]], [[[0x7F800000, 0xFF800000], [0xFF800000, 0x7F800000]]], [[[0x7F800000, 0xFF800000], [0xFFC00000, 0xFFC00000]]]]> : tensor<3x1x2x2xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[[1.0], [0x7FC00000]], [[5.0], [6.0]]]], [[[[0xFF800000], [0xFF800000]], [[0xFF800000], [0xFF800000]]]]]> : tensor<2x1x2x2x1xf32>
  %r0 = "tf.MaxPool3D"(%a0) {ksize = [1, 1, 2, 2, 1], strides = [1, 1, 2, 2, 1], padding = "VALID"} : (tensor<2x1x2x2x1xf32>) -> tensor<2x1x1x1x1xf32>
  check.expect_eq_const %r0, dense<[[[[[6.0]]]], [[[[0xFF800000]]]]]> : tensor<2x1x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[2.0, 0x7FC00000]> : tensor<2xf32>
  %a1 = arith.constant dense<[0, 1]> : tensor<2xi32>
  %a2 = arith.constant dense<[0x7FC00000, 2.0]> : tensor<2xf32>
  %v = "tf.VarHandleOp"() {shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  "tf.AssignVariableOp"(%v, %a0) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xf32>) -> ()
  "tf.ResourceScatterMax"(%v, %a1, %a2) : (tensor<!tf_type.resource<tensor<2xf32>>>, tensor<2xi32>, tensor<2xf32>) -> ()
  %r0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32>
  check.expect_eq_const %r0, dense<[2.0, 0x7FC00000]> : tensor<2xf32>
  return
}
