//! Writes bytecode that no tool would: a function whose one op has the attribute `a`.

pub(crate) const BUILTIN: u64 = 0;
pub(crate) const OTHER: u64 = 3;
/// The index of the first attribute that a test gives, which is `a`.
pub(crate) const FIRST: u64 = 8;

pub(crate) fn varints(numbers: &[u64]) -> Vec<u8> {
    let varint = |&number: &u64| match number {
        ..128 => vec![(number << 1 | 1) as u8],
        _ => [&[0][..], &number.to_le_bytes()].concat(),
    };
    numbers.iter().flat_map(varint).collect()
}

fn section(id: u8, bytes: &[u8]) -> Vec<u8> {
    [&[id][..], &varints(&[bytes.len() as u64]), bytes].concat()
}

/// Each attribute is its dialect and the numbers of its encoding. The op is `stablehlo.create_token`.
pub(crate) fn file_with(attributes: &[(u64, Vec<u64>)]) -> Vec<u8> {
    let words = "builtin func stablehlo other return create_token function_type sym_name main a";
    let words: Vec<String> = words.split(' ').map(|word| format!("{word}\0")).collect();
    let lengths: Vec<u64> = words.iter().rev().map(|word| word.len() as u64).collect();
    let strings = [varints(&[words.len() as u64]), varints(&lengths), words.concat().into_bytes()].concat();
    let dialects = varints(&[4, 0, 1, 2, 3, 1, 2, 1, 4, 2, 1, 5]);
    let fixed: [&[u64]; FIRST as usize] =
        [&[15], &[2, 6], &[2, 7], &[2, 8], &[2, 9], &[6, 0], &[1, 2, 1, 5, 2, 3], &[1, 1, 4, FIRST]];
    let fixed = fixed.iter().map(|numbers| (BUILTIN, varints(numbers)));
    let given = attributes.iter().map(|(dialect, numbers)| (*dialect, varints(numbers)));
    let types = [(BUILTIN, varints(&[2, 0, 1, 1])), (2, varints(&[0]))];
    let mut offsets = varints(&[FIRST + attributes.len() as u64, types.len() as u64]);
    let mut entries = Vec::new();
    for (dialect, bytes) in fixed.chain(given).chain(types) {
        offsets.extend(varints(&[dialect, 1, (bytes.len() as u64) << 1 | 1]));
        entries.extend(bytes);
    }
    let op = |name: u64, mask: u8, rest: &[u64]| [varints(&[name]), vec![mask], varints(&[0]), varints(rest)].concat();
    let function = op(0, 0x11, &[6, 3, 1, 1, 4]);
    let ops = [varints(&[2]), function, op(2, 0x03, &[7, 1, 1]), op(1, 0x04, &[1, 0])].concat();
    let sections = [(1, dialects), (3, offsets), (2, entries), (4, ops), (0, strings)];
    [b"ML\xEFR\x01test\0".to_vec(), sections.iter().flat_map(|(id, bytes)| section(*id, bytes)).collect()].concat()
}
