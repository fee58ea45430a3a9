// The expected values are those of LiteRT 2.4's reference kernels on x86-64.
func.func @main() {
  %a0 = arith.constant dense<[0x7F800000, 0xFF800000, -2.0]> : tensor<3xf32>
  %a1 = arith.constant dense<[1.1754944e-38, 1.1754944e-38, 0xFF800000]> : tensor<3xf32>
  %r0 = "tfl.add"(%a0, %a1) {fused_activation_function = "NONE"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[3.4028235e+38, -3.4028235e+38, -3.4028235e+38]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7F800000, 0xFF800000, -2.0]> : tensor<3xf32>
  %a1 = arith.constant dense<[1.1754944e-38, 1.1754944e-38, 0xFF800000]> : tensor<3xf32>
  %r0 = "tfl.sub"(%a0, %a1) {fused_activation_function = "NONE"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[3.4028235e+38, -3.4028235e+38, 3.4028235e+38]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0xFF800000, -2.5, 7.0]> : tensor<3xf32>
  %a1 = arith.constant dense<[0.5, -3.4028235e+38, -3.4028235e+38]> : tensor<3xf32>
  %r0 = "tfl.mul"(%a0, %a1) {fused_activation_function = "NONE"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[-3.4028235e+38, 3.4028235e+38, -3.4028235e+38]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0xFF800000, -1.0, 7.0]> : tensor<3xf32>
  %a1 = arith.constant dense<[-0.0, 0.0, 0.0]> : tensor<3xf32>
  %r0 = "tfl.div"(%a0, %a1) {fused_activation_function = "NONE"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[3.4028235e+38, -3.4028235e+38, 3.4028235e+38]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7F800000, 0xFF800000, -2.0]> : tensor<3xf32>
  %a1 = arith.constant dense<[1.1754944e-38, 1.1754944e-38, 0xFF800000]> : tensor<3xf32>
  %r0 = "tfl.add_n"(%a0, %a1) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[3.4028235e+38, -3.4028235e+38, -3.4028235e+38]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0.5, 3.0, 7.0]> : tensor<3xf32>
  %a1 = arith.constant dense<0.1> : tensor<3xf32>
  %r0 = "tfl.floor_div"(%a0, %a1) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[4.0, 29.0, 69.0]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<0x7FC00000> : tensor<3xf32>
  %a1 = arith.constant dense<[1.0, 2.0, -0.7]> : tensor<3xf32>
  %r0 = "tfl.maximum"(%a0, %a1) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[1.0, 2.0, -0.7]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<0x7FC00000> : tensor<3xf32>
  %a1 = arith.constant dense<[1.0, 2.0, -0.7]> : tensor<3xf32>
  %r0 = "tfl.minimum"(%a0, %a1) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[1.0, 2.0, -0.7]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[32, 2147483646, -7]> : tensor<3xi32>
  %a1 = arith.constant dense<[31, 7, 32]> : tensor<3xi32>
  %r0 = "tfl.pow"(%a0, %a1) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %r0, dense<-2147483648> : tensor<3xi32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000]> : tensor<1xf32>
  %r0 = "tfl.cast"(%a0) : (tensor<1xf32>) -> tensor<1xi8>
  check.expect_eq_const %r0, dense<[127]> : tensor<1xi8>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000]> : tensor<1xf32>
  %r0 = "tfl.cast"(%a0) : (tensor<1xf32>) -> tensor<1xi32>
  check.expect_eq_const %r0, dense<[2147483647]> : tensor<1xi32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000]> : tensor<1xf32>
  %r0 = "tfl.cast"(%a0) : (tensor<1xf32>) -> tensor<1xui8>
  check.expect_eq_const %r0, dense<[255]> : tensor<1xui8>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000]> : tensor<1xf32>
  %r0 = "tfl.cast"(%a0) : (tensor<1xf32>) -> tensor<1xui32>
  check.expect_eq_const %r0, dense<[4294967295]> : tensor<1xui32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7FC00000, -2.0, 0x7FC00000], [0xFF800000, 0xFF800000, 0x7FC00000], [1.0, -0.0, 0x7FC00000]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<[1]> : tensor<1xi32>
  %r0 = "tfl.reduce_max"(%a0, %a1) : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[-2.0, -3.4028235e+38, 1.0]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[1.0, 0x7FC00000, 2.0]> : tensor<3xf32>
  %a1 = arith.constant dense<[0]> : tensor<1xi32>
  %r0 = "tfl.reduce_max"(%a0, %a1) : (tensor<3xf32>, tensor<1xi32>) -> tensor<f32>
  check.expect_eq_const %r0, dense<2.0> : tensor<f32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7FC00000, -2.0, 0x7FC00000], [0xFF800000, 0x7F800000, 0x7FC00000], [1.0, -0.0, 0x7FC00000]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<[1]> : tensor<1xi32>
  %r0 = "tfl.reduce_min"(%a0, %a1) : (tensor<3x3xf32>, tensor<1xi32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[-2.0, 0xFF800000, -0.0]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[1.0, 0x7FC00000, 2.0]> : tensor<3xf32>
  %a1 = arith.constant dense<[0]> : tensor<1xi32>
  %r0 = "tfl.reduce_min"(%a0, %a1) : (tensor<3xf32>, tensor<1xi32>) -> tensor<f32>
  check.expect_eq_const %r0, dense<1.0> : tensor<f32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7FC00000, 0xFF800000, 0xFF800000], [0x7FC00000, -0.0, -0.0], [0x7FC00000, -2.0, -2.0]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<1> : tensor<i32>
  %r0 = "tfl.arg_max"(%a0, %a1) : (tensor<3x3xf32>, tensor<i32>) -> tensor<3xi64>
  check.expect_eq_const %r0, dense<1> : tensor<3xi64>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7FC00000, 0xFF800000, 0xFF800000], [0x7FC00000, -0.0, -0.0], [0x7FC00000, -2.0, -2.0]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<1> : tensor<i32>
  %r0 = "tfl.arg_min"(%a0, %a1) : (tensor<3x3xf32>, tensor<i32>) -> tensor<3xi64>
  check.expect_eq_const %r0, dense<1> : tensor<3xi64>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7FC00000, -2.0, 0x7FC00000], [0xFF800000, 0xFF800000, 0x7FC00000], [1.0, 1.0, 0x7FC00000]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<1> : tensor<i32>
  %r0, %r1 = "tfl.topk_v2"(%a0, %a1) : (tensor<3x3xf32>, tensor<i32>) -> (tensor<3x1xf32>, tensor<3x1xi32>)
  check.expect_eq_const %r0, dense<[[-2.0], [0xFF800000], [1.0]]> : tensor<3x1xf32>
  check.expect_eq_const %r1, dense<[[1], [0], [0]]> : tensor<3x1xi32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000, -2.0, 0x7FC00000, 0xFF800000, 0xFF800000, 0x7FC00000, 1.0, 1.0, 0x7FC00000]> : tensor<9xf32>
  %a1 = arith.constant dense<[0, 0, 0, 1, 1, 1, 2, 2, 2]> : tensor<9xi32>
  %a2 = arith.constant dense<3> : tensor<i32>
  %r0 = "tfl.unsorted_segment_max"(%a0, %a1, %a2) : (tensor<9xf32>, tensor<9xi32>, tensor<i32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[-2.0, -3.4028235e+38, 1.0]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7FC00000, -2.0, 0x7FC00000, 0xFF800000, 0xFF800000, 0x7FC00000, 1.0, 1.0, 0x7FC00000]> : tensor<9xf32>
  %a1 = arith.constant dense<[0, 0, 0, 1, 1, 1, 2, 2, 2]> : tensor<9xi32>
  %a2 = arith.constant dense<3> : tensor<i32>
  %r0 = "tfl.unsorted_segment_min"(%a0, %a1, %a2) : (tensor<9xf32>, tensor<9xi32>, tensor<i32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[-2.0, 0xFF800000, 1.0]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0x7F800000], [0x7F800000]], [[0x7F800000], [0xFF800000]]], [[[0xFF800000], [0xFF800000]], [[0.0], [0x7F800000]]], [[[1.0], [0x7F800000]], [[0x7F800000], [0x7F800000]]]]> : tensor<3x2x2x1xf32>
  %r0 = "tfl.max_pool_2d"(%a0) {filter_height = 2 : i64, filter_width = 2 : i64, stride_h = 1 : i64, stride_w = 1 : i64, padding = "VALID", fused_activation_function = "NONE"} : (tensor<3x2x2x1xf32>) -> tensor<3x1x1x1xf32>
  check.expect_eq_const %r0, dense<3.4028235e+38> : tensor<3x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0xFF800000], [0.0]], [[-3.4028235e+38], [0xFF800000]]], [[[0.0], [1.0]], [[1.0], [0x7F800000]]], [[[1.0], [-3.4028235e+38]], [[0.0], [0x7F800000]]]]> : tensor<3x2x2x1xf32>
  %r0 = "tfl.average_pool_2d"(%a0) {filter_height = 2 : i64, filter_width = 2 : i64, stride_h = 1 : i64, stride_w = 1 : i64, padding = "VALID", fused_activation_function = "NONE"} : (tensor<3x2x2x1xf32>) -> tensor<3x1x1x1xf32>
  check.expect_eq_const %r0, dense<[[[[-3.4028235e+38]]], [[[3.4028235e+38]]], [[[3.4028235e+38]]]]> : tensor<3x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0xFF800000], [0xFF800000]], [[0x7F800000], [0.0]]], [[[0.0], [0.0]], [[0x7F800000], [-3.4028235e+38]]], [[[1.0], [1.0]], [[-3.4028235e+38], [0.0]]]]> : tensor<3x2x2x1xf32>
  %r0 = "tfl.l2_pool_2d"(%a0) {filter_height = 2 : i64, filter_width = 2 : i64, stride_h = 1 : i64, stride_w = 1 : i64, padding = "VALID", fused_activation_function = "NONE"} : (tensor<3x2x2x1xf32>) -> tensor<3x1x1x1xf32>
  check.expect_eq_const %r0, dense<3.4028235e+38> : tensor<3x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0.0], [1.0]], [[1.0], [0x7F800000]]], [[[1.0], [0.0]], [[0xFF800000], [0.0]]], [[[-3.4028235e+38], [0xFF800000]], [[0x7F800000], [1.0]]]]> : tensor<3x2x2x1xf32>
  %a1 = arith.constant dense<[[[[0.0], [1.0]], [[-1.0], [0.5]]]]> : tensor<1x2x2x1xf32>
  %a2 = arith.constant dense<[0.0]> : tensor<1xf32>
  %r0 = "tfl.conv_2d"(%a0, %a1, %a2) {padding = "VALID", stride_h = 1 : i64, stride_w = 1 : i64, fused_activation_function = "NONE"} : (tensor<3x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>) -> tensor<3x1x1x1xf32>
  check.expect_eq_const %r0, dense<[[[[3.4028235e+38]]], [[[3.4028235e+38]]], [[[-3.4028235e+38]]]]> : tensor<3x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0.0], [1.0]], [[1.0], [0x7F800000]]], [[[1.0], [0.0]], [[0xFF800000], [0.0]]], [[[-3.4028235e+38], [0xFF800000]], [[0x7F800000], [1.0]]]]> : tensor<3x2x2x1xf32>
  %a1 = arith.constant dense<[[[[0.0], [1.0]], [[-1.0], [0.5]]]]> : tensor<1x2x2x1xf32>
  %a2 = arith.constant dense<[0.0]> : tensor<1xf32>
  %r0 = "tfl.depthwise_conv_2d"(%a0, %a1, %a2) {padding = "VALID", stride_h = 1 : i64, stride_w = 1 : i64, fused_activation_function = "NONE"} : (tensor<3x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>) -> tensor<3x1x1x1xf32>
  check.expect_eq_const %r0, dense<[[[[3.4028235e+38]]], [[[3.4028235e+38]]], [[[-3.4028235e+38]]]]> : tensor<3x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[[0.0], [1.0]], [[1.0], [0x7F800000]]]], [[[[1.0], [0.0]], [[0xFF800000], [0.0]]]], [[[[-3.4028235e+38], [0xFF800000]], [[0x7F800000], [1.0]]]]]> : tensor<3x1x2x2x1xf32>
  %a1 = arith.constant dense<[[[[[0.0]], [[1.0]]], [[[-1.0]], [[0.5]]]]]> : tensor<1x2x2x1x1xf32>
  %a2 = arith.constant dense<[0.0]> : tensor<1xf32>
  %r0 = "tfl.conv_3d"(%a0, %a1, %a2) {padding = "VALID", stride_d = 1 : i64, stride_h = 1 : i64, stride_w = 1 : i64, fused_activation_function = "NONE"} : (tensor<3x1x2x2x1xf32>, tensor<1x2x2x1x1xf32>, tensor<1xf32>) -> tensor<3x1x1x1x1xf32>
  check.expect_eq_const %r0, dense<[[[[[3.4028235e+38]]]], [[[[3.4028235e+38]]]], [[[[-3.4028235e+38]]]]]> : tensor<3x1x1x1x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[1, 4, 4, 1]> : tensor<4xi32>
  %a1 = arith.constant dense<[[[[0x7F800000], [1.0]], [[1.0], [0x7FC00000]]]]> : tensor<1x2x2x1xf32>
  %a2 = arith.constant dense<1.0> : tensor<1x2x2x1xf32>
  %a3 = arith.constant dense<[0.0]> : tensor<1xf32>
  %r0 = "tfl.transpose_conv"(%a0, %a1, %a2, %a3) {padding = "VALID", stride_h = 2 : i64, stride_w = 2 : i64, fused_activation_function = "NONE"} : (tensor<4xi32>, tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>
  check.expect_eq_const %r0, dense<[[[[3.4028235e+38], [1.0], [3.4028235e+38], [1.0]], [[1.0], [0x7FC00000], [1.0], [0x7FC00000]], [[3.4028235e+38], [1.0], [3.4028235e+38], [1.0]], [[1.0], [0x7FC00000], [1.0], [0x7FC00000]]]]> : tensor<1x4x4x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0xFF800000, 3.4028235e+38, 0xFF800000], [-0.0, -2.0, 3.4028235e+38], [-2.0, 3.4028235e+38, 3.4028235e+38]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<[[0.0, 1.0, 0.5], [1.0, -1.0, 2.0]]> : tensor<2x3xf32>
  %a2 = arith.constant dense<0.0> : tensor<2xf32>
  %r0 = "tfl.fully_connected"(%a0, %a1, %a2) {fused_activation_function = "NONE"} : (tensor<3x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  check.expect_eq_const %r0, dense<[[0xFFC00000, -3.4028235e+38], [1.7014117e+38, 3.4028235e+38], [3.4028235e+38, 3.4028235e+38]]> : tensor<3x2xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7FC00000, -2.0, 0x7FC00000], [0xFF800000, 0xFF800000, 0x7FC00000], [1.0, 1.0, 0x7FC00000]]> : tensor<3x3xf32>
  %r0 = "tfl.l2_normalization"(%a0) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  check.expect_eq_const %r0, dense<0x7FC00000> : tensor<3x3xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[[0xFF800000], [1.0]], [[1.0], [0x7FC00000]]]]> : tensor<1x2x2x1xf32>
  %a1 = arith.constant dense<[4, 3]> : tensor<2xi32>
  %r0 = "tfl.resize_bilinear"(%a0, %a1) {half_pixel_centers = false} : (tensor<1x2x2x1xf32>, tensor<2xi32>) -> tensor<1x4x3x1xf32>
  check.expect_eq_const %r0, dense<[[[[0xFFC00000], [0xFFC00000], [1.0]], [[0xFFC00000], [0x7FC00000], [0x7FC00000]], [[1.0], [0x7FC00000], [0x7FC00000]], [[1.0], [0x7FC00000], [0x7FC00000]]]]> : tensor<1x4x3x1xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<0.0> : tensor<f32>
  %a1 = arith.constant dense<1.0> : tensor<f32>
  %a2 = arith.constant dense<0.1> : tensor<f32>
  %r0 = "tfl.range"(%a0, %a1, %a2) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<10xf32>
  check.expect_eq_const %r0, dense<[0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.70000005, 0.8000001, 0.9000001]> : tensor<10xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[[0x7F800000, 0xFF800000], [1.0, 0x7FC00000]], [[0.0, 0x7FC00000], [0x7FC00000, 0.0]], [[1.0, 0xFF800000], [1.0, 0x7F800000]]]> : tensor<3x2x2xf32>
  %a1 = arith.constant dense<2> : tensor<2xi32>
  %r0 = "tfl.rfft2d"(%a0, %a1) : (tensor<3x2x2xf32>, tensor<2xi32>) -> tensor<3x2x2xcomplex<f32>>
  check.expect_eq_const %r0, dense<[[[(0xFFC00000, -0.0), (0x7FC00000, -0.0)], [(0xFFC00000, -0.0), (0x7FC00000, -0.0)]], [[(0x7FC00000, -0.0), (0x7FC00000, -0.0)], [(0x7FC00000, -0.0), (0x7FC00000, -0.0)]], [[(0xFFC00000, -0.0), (0xFFC00000, -0.0)], [(0xFF800000, -0.0), (0x7F800000, -0.0)]]]> : tensor<3x2x2xcomplex<f32>>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[-1.2490196, -0.49137256, -0.21686274]> : tensor<3xf32>
  %r0 = "tfl.fake_quant"(%a0) {min = -1.500000000e+00 : f32, max = -1.000000015e-01 : f32, num_bits = 8 : i64} : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<[-1.2517647, -0.48862743, -0.21411765]> : tensor<3xf32>
  return
}
// -----
func.func @main() {
  %none = arith.constant dense<> : tensor<0xi32>
  %a0 = arith.constant dense<[1.0e+10, 4.2949673e+09, 9.223372e+18]> : tensor<3xf32>
  %computed = "tfl.reverse_v2"(%a0, %none) : (tensor<3xf32>, tensor<0xi32>) -> tensor<3xf32>
  %r0 = "tfl.quantize"(%computed) : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8:f32, 0.10000000149011612:3>>
  %stored = "quant.scast"(%r0) : (tensor<3x!quant.uniform<i8:f32, 0.10000000149011612:3>>) -> tensor<3xi8>
  check.expect_eq_const %stored, dense<-128> : tensor<3xi8>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[[0x7F800000, 0x7F800000, 0xFF800000], [0xFF800000, 0xFF800000, 1.0], [-0.0, 0xFF800000, 0x7F800000]]> : tensor<3x3xf32>
  %a1 = arith.constant dense<[[1.0, -1.0, 0.5], [0.0, 1.0, 0.25]]> : tensor<2x3xf32>
  %a2 = arith.constant dense<1.0> : tensor<2x1xf32>
  %a3 = arith.constant dense<0.0> : tensor<2xf32>
  %a4 = arith.constant dense<0.0> : tensor<3x2xf32>
  %r0 = "tfl.svdf"(%a0, %a1, %a2, %a3, %a4) {rank = 1 : i64, fused_activation_function = "RELU"} : (tensor<3x3xf32>, tensor<2x3xf32>, tensor<2x1xf32>, tensor<2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  check.expect_eq_const %r0, dense<[[0.0, 0.0], [0.0, 0.0], [0x7F800000, 0.0]]> : tensor<3x2xf32>
  return
}
// -----
func.func @main() {
  %a0 = arith.constant dense<[0x7F800000, 0xFF800000, 3.4028235e+38]> : tensor<3xf32>
  %a1 = arith.constant dense<2.0> : tensor<f32>
  %r0 = "tfl.pow"(%a0, %a1) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_eq_const %r0, dense<3.4028235e+38> : tensor<3xf32>
  return
}
