//! Putting vectors end to end.

use super::{Attributes, Buffer, Data, Factor, Kind, Texts, Type, Vector};
use crate::diagnostic::Result;
use crate::host::memory;

/// Whether a vector is only a bare `NA` or empty, and so fits beside any kind.
pub fn is_unspecified(vector: &Vector) -> bool {
    matches!(&vector.data, Data::Logical(items) if items.iter().all(|item| item.known().is_none()))
}

/// The elements of `parts` in the widest of their types, without attributes. A factor gives its codes.
pub fn concatenate_data<'a>(parts: impl Iterator<Item = &'a Data> + Clone) -> Result<Data> {
    let (length, widest) = parts
        .clone()
        .fold((0, Type::Logical), |(length, widest), part| (length + part.len(), widest.max(part.type_of())));
    memory::room_for::<f64>(length)?;
    #[inline]
    fn joined<'a, T: Copy>(
        parts: impl Iterator<Item = &'a Data>,
        length: usize,
        of: impl Fn(&Data) -> Buffer<T>,
    ) -> Buffer<T> {
        let mut whole = Vec::with_capacity(length);
        for part in parts {
            whole.extend_from_slice(&of(part));
        }
        whole.into()
    }
    Ok(match widest {
        Type::Logical => Data::Logical(joined(parts, length, Data::logicals)),
        Type::Integer => Data::Integer(joined(parts, length, Data::integers)),
        Type::Double => Data::Double(joined(parts, length, Data::doubles)),
        other => {
            let mut whole = Data::missing(other, 0);
            parts.for_each(|part| whole.extend(part));
            whole
        }
    })
}

/// Stacks pieces of one column, without names. Factors stay a factor, with all their levels, and dates stay dates;
/// beside anything else they become text.
pub fn concatenate(parts: &[Vector]) -> Result<Vector> {
    let mut telling = parts.iter().filter(|part| !is_unspecified(part));
    let has_attributes = parts.iter().any(|part| part.attributes().is_some());
    let Some(first) = has_attributes.then(|| telling.next()).flatten() else {
        return Ok(concatenate_data(parts.iter().map(|part| &part.data))?.into());
    };
    if telling.clone().all(|part| part.kind() == first.kind()) {
        let mut attributes = first.attributes().and_then(Attributes::of_elements);
        let scale = |part: &Vector| Some(part.attributes()?.prediction?.scale);
        if let Some(attributes) = attributes.as_mut().filter(|_| telling.any(|part| scale(part) != scale(first))) {
            attributes.prediction = None;
        }
        return Ok(Vector::from(concatenate_data(parts.iter().map(|part| &part.data))?).with_attributes(attributes));
    }
    let spelt = |part: &Vector| match part.kind() {
        Kind::Factor { .. } | Kind::Date => Data::Text(part.texts()),
        _ => part.data.clone(),
    };
    let whole = Vector::from(concatenate_data(parts.iter().map(spelt).collect::<Vec<_>>().iter())?);
    if !(first.is_factor() && telling.all(Vector::is_factor)) {
        return Ok(whole);
    }
    let all_levels = Texts::of(parts.iter().filter_map(Vector::levels).flat_map(Texts::strs));
    Ok(Factor::with_levels(&whole, &Texts::of(all_levels.pool().iter()).into()).into())
}
