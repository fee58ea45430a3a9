//! The forms of linalg, affine and the other dialects of loops and buffers.

use super::{exact, find, outline};

fn attr(text: &str, op: &str, name: &str) -> String {
    find(&exact(text), op).attr(name).unwrap().to_string()
}

#[test]
fn subscripts_become_a_map_over_each_value_once() {
    let text = "func.func @f(%m: memref<8x8xf32>, %i: index, %j: index) {
      %a = affine.load %m[%i, %j] : memref<8x8xf32>
      %b = affine.load %m[%j, %j] : memref<8x8xf32>
      affine.store %a, %m[%j + symbol(%i) - 1, -(%j floordiv 2) * 3 - (%j mod 2 + 1)] : memref<8x8xf32>
      return
    }";
    assert_eq!(outline(&exact(text))[2..4], [" affine.load(1^0 1^2) f32", " affine.store(2.0 1^0 1^2 1^1)"]);
    let map = "affine_map<(d0)[s0] -> (d0 + s0 - 1, -(d0 floordiv 2) * 3 - (d0 mod 2 + 1))>";
    assert_eq!(attr(text, "affine.store", "map"), map);
}

#[test]
fn bounds_and_conditions_are_maps_and_sets_whatever_their_names() {
    let text = "func.func @f(%n: index) {
      affine.for %i = 2 to min affine_map<()[n] -> (8, n)>()[%n] step 3 {
        affine.if affine_set<(i) : (i <= 7, i mod 2 == 1)>(%i) {}
      }
      affine.parallel (%i, %j) = (0, max(symbol(%n), 1)) to (8, 8) {}
      return
    }";
    assert_eq!(attr(text, "affine.for", "lowerBoundMap"), "affine_map<() -> (2)>");
    assert_eq!(attr(text, "affine.for", "upperBoundMap"), "affine_map<()[s0] -> (8, s0)>");
    assert_eq!(attr(text, "affine.if", "condition"), "affine_set<(d0) : (7 - d0 >= 0, d0 mod 2 - 1 == 0)>");
    assert_eq!(attr(text, "affine.parallel", "lowerBoundsGroups"), "[1, 2]");
}

#[test]
fn named_ops_and_short_forms_get_their_bodies() {
    let module = exact(
        "func.func @f(%a: tensor<2x2xi8>, %c: tensor<2x2xi32>, %z: i32, %v: tensor<2xi32>) {
          %0 = linalg.quantized_matmul ins(%a, %a, %z, %z : tensor<2x2xi8>, tensor<2x2xi8>, i32, i32)
            outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
          %1 = linalg.reduce { arith.subi } ins(%c : tensor<2x2xi32>) outs(%v : tensor<2xi32>) dimensions = [1]
          return
        }",
    );
    let expected = [
        "  arith.extsi(2^0) i32",
        "  arith.subi(3.0 2^2) i32",
        "  arith.extsi(2^1) i32",
        "  arith.subi(5.0 2^3) i32",
        "  arith.muli(4.0 6.0) i32",
        "  arith.addi(2^4 7.0) i32",
        "  linalg.yield(8.0)",
        " linalg.reduce(1^1 1^3) tensor<2xi32>",
        "  arith.subi(10^1 10^0) i32",
    ];
    assert_eq!(outline(&module)[2..11], expected);
}

#[test]
fn a_global_buffer_lends_its_type_to_its_value() {
    let module = exact(r#"memref.global "private" constant @g : memref<2xf32> = dense<[1.0, 2.0]> {alignment = 64}"#);
    let value = find(&module, "memref.global").attr("initial_value").unwrap();
    assert_eq!(value.as_elements().unwrap().ty().text(), "tensor<2xf32>");
    assert_eq!(value.as_floats().unwrap(), [1.0, 2.0]);
}
