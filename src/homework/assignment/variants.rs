//! The numbers that vary by student. They depend on the seed and the student's id alone.

use itertools::Itertools;

use super::fields::{Field, Fields, Read};
use crate::diagnostic::Excerpt;
use crate::hash;

const USUAL: usize = 8;
const MOST: usize = 1000;
const LONGEST_RANGE: i64 = 10_000;

pub struct Variants {
    seed: String,
    pub names: Vec<String>,
    /// For each variant, a value for each name. No two variants are the same.
    pub values: Vec<Vec<Excerpt>>,
}

/// A value, or the integers of a range such as `2..9`.
fn members(field: &Field<'_>) -> Read<Vec<Excerpt>> {
    let value = field.text()?;
    let Some((first, last)) = value.text.split_once("..") else { return Ok(vec![value]) };
    let ends = first.trim().parse::<i32>().ok().zip(last.trim().parse::<i32>().ok());
    let (first, last) = ends
        .filter(|(first, last)| (0..LONGEST_RANGE).contains(&(i64::from(*last) - i64::from(*first))))
        .ok_or_else(|| field.expected(&format!("a list of values, or a range of 1 to {LONGEST_RANGE} integers")))?;
    Ok((first..=last).map(|member| Excerpt { text: member.to_string(), ..value.clone() }).collect())
}

fn values(field: &Field<'_>) -> Read<Vec<Excerpt>> {
    let values = field.each(members)?.into_iter().flatten().unique_by(|value| value.text.clone()).collect_vec();
    if values.is_empty() { Err(field.expected("a list with some value")) } else { Ok(values) }
}

/// A number below `count`, which is the same in every release.
fn draw(seed: &str, what: &str, count: usize) -> usize {
    (hash::of(&[seed.as_bytes(), what.as_bytes()]) % count as u64) as usize
}

impl Variants {
    pub fn read(fields: &Fields<'_>) -> Read<Self> {
        let varied = fields.get("vary", Field::entries)?.unwrap_or_default();
        if varied.is_empty() {
            fields.without("variants", "without a table [vary]")?;
        }
        let (names, choices): (Vec<_>, Vec<_>) =
            varied.iter().map(|field| Ok((field.key_name()?, values(field)?))).collect::<Read<_>>()?;
        let most = choices.iter().fold(1, |count, values| MOST.min(count * values.len()));
        let count = fields.get("variants", |field| match field.count()? {
            count if count <= most => Ok(count),
            _ => Err(field.expected(&format!("at most {most} with these values"))),
        })?;
        let seed = fields.get("seed", Field::word)?.unwrap_or_default();
        let picks = |round: usize| {
            let pick = |(name, values): (&String, &Vec<Excerpt>)| draw(&seed, &format!("{round} {name}"), values.len());
            names.iter().zip(&choices).map(pick).collect_vec()
        };
        let picked =
            |picks: Vec<usize>| picks.iter().zip(&choices).map(|(pick, values)| values[*pick].clone()).collect();
        let values = (0..).map(picks).unique().take(count.unwrap_or(most.min(USUAL))).map(picked).collect();
        Ok(Self { seed, names, values })
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// Variants count from 0 here, and from 1 wherever a person sees them.
    pub fn of_student(&self, id: &str) -> usize {
        draw(&self.seed, &id.trim().to_lowercase(), self.count())
    }

    /// The variant that a person has named: `3`, `3.0`, `v3` or `Variant 3`.
    pub fn named(&self, name: &str) -> Option<usize> {
        let name = name.trim().to_lowercase();
        let number: usize =
            name.trim_start_matches("variant").trim_start_matches(['v', ' ']).trim_end_matches(".0").parse().ok()?;
        (1..=self.count()).contains(&number).then(|| number - 1)
    }
}
