//! Shortening names.

use crate::eval::prelude::*;

pub static BUILTINS: &[Builtin] = &[Builtin::new("abbreviate(names.arg, minlength = 4)", |cx, call| {
    let names: Texts = call.get(cx, "names.arg")?;
    Ok(Vector::from(abbreviated(&names, call.get(cx, "minlength")?)).with_names(names).into())
})
.doc("Shorten names by dropping letters from the right, vowels first, as far as keeps them all different.")
.example("abbreviate(names(iris), 6)")];

fn shortened(name: &str, length: usize) -> String {
    let name = name.trim();
    if name.chars().count() <= length {
        return name.into();
    }
    let mut letters: Vec<char> = name.chars().collect();
    let mut excess = letters.iter().filter(|letter| **letter != ' ').count().saturating_sub(length);
    let (is_vowel, is_small) = (|letter: char| "aeiou".contains(letter), char::is_lowercase);
    // Each kind of letter goes at the ends of words first.
    type Test = fn(char) -> bool;
    let rounds: [(Test, bool); 5] =
        [(is_vowel, true), (is_vowel, false), (is_small, true), (is_small, false), (|_| true, false)];
    for (may_go, only_last) in rounds {
        let mut kept = Vec::with_capacity(letters.len());
        for (at, letter) in letters.iter().enumerate().rev() {
            let is_inside = at > 0 && *letter != ' ' && letters[at - 1] != ' ';
            if excess > 0 && is_inside && may_go(*letter) && (!only_last || kept.last().is_none_or(|next| *next == ' '))
            {
                excess -= 1;
            } else {
                kept.push(*letter);
            }
        }
        letters = kept.into_iter().rev().collect();
    }
    letters.into_iter().filter(|letter| *letter != ' ').collect()
}

/// Names that would become the same keep more letters.
pub fn abbreviated(names: &Texts, length: usize) -> Texts {
    const MOST_MORE: usize = 1000;
    let mut lengths = vec![length; names.pool().len()];
    for _ in 0..MOST_MORE {
        let short = Texts::of(names.pool().iter().zip(&lengths).map(|(name, length)| shortened(name, *length)));
        if short.pool().len() == short.len() {
            break;
        }
        let mut uses = vec![0; short.pool().len()];
        short.codes().iter().for_each(|code| uses[*code as usize] += 1);
        lengths
            .iter_mut()
            .zip(short.codes().iter())
            .for_each(|(length, code)| *length += usize::from(uses[*code as usize] > 1));
    }
    let mut lengths = lengths.into_iter();
    names.map(|name| Some(shortened(name, lengths.next()?)))
}
