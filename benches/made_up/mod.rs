//! A made-up class for the example assignment.

pub const ASSIGNMENT: &str = include_str!("../../examples/assignment.toml");

/// Answers to the example assignment. The choice and the two counts repeat, and nearly all others are distinct.
pub fn class(students: usize) -> String {
    let row = |n: usize| {
        let (slip, cells) = (usize::from(n.is_multiple_of(3)), [18, 32, 11][n % 3]);
        let answers = [
            format!("{n}/{}", n * [20, 40, 50][n % 3]),
            format!("relu({n}x - {n})*2/{n} - 2relu(x - 3/2) + {slip}/{n}"),
            format!("relu({n}x - {n}y)/{n} + relu(y) - relu(-{}y)/{n}", n + slip),
            format!("1/{}", n / 2 + 1),
            cells.to_string(),
            (9 * cells * cells).to_string(),
            format!("= {}t*gamma - {n}t*gamma - 2gamma^2/3 = 2t*gamma - 2gamma^2/3", n + 2 + slip),
            format!("k = {}, gamma = 1/{}", 1 + n % 24, 10 + n / 24),
            ["yes", "no"][n % 2].into(),
            format!("0.{}", 2500 + n),
        ];
        format!("s{n},{},\"{}\"\n", 1 + n % 3, answers.join("\",\""))
    };
    "student,variant,q1,q2,q3,q4,q5.a,q5.b,q6,q7,q8,q9\n".to_string() + &(1..=students).map(row).collect::<String>()
}
