//! Convex polyhedra, each face open or closed, kept as constraints and as generators at once.
//!
//! With both descriptions at hand, the signs of an affine function are read off the generators,
//! and a cut is one step of the double description method. Nothing needs a linear program.

use std::cmp::Ordering;
use std::sync::Arc;

use smallvec::SmallVec;

use super::affine::Affine;
use crate::budget;
use crate::kernel::Stop;
use crate::kernel::normal::Order;
use crate::kernel::number::Signs;
use crate::kernel::polynomial::Form;

/// Constraint numbers, ascending. Every ray is tight on constraint 0, the face at infinity.
type Tight = SmallVec<[u32; 6]>;

/// A vertex of the closure, or a ray of it.
#[derive(Clone, Debug)]
pub(super) struct Generator {
    pub coordinates: Arc<[Form]>,
    pub tight: Tight,
}

#[derive(Clone, Debug)]
pub(super) struct Constraint {
    pub number: u32,
    pub affine: Arc<Affine>,
    pub signs: Signs,
}

/// A convex set that is never empty.
#[derive(Clone, Debug)]
pub struct Cell {
    dimension: usize,
    pub(super) generators: Vec<Generator>,
    lines: Vec<Arc<[Form]>>,
    pub(super) constraints: Vec<Constraint>,
    cuts: u32,
}

/// An affine function's values on the generators of a cell.
pub(super) struct Profile {
    values: SmallVec<[(Form, Ordering); 4]>,
    /// A line of the cell along which the function changes, and by how much.
    crossing: Option<(usize, Form)>,
    pub signs: Signs,
}

impl Generator {
    pub fn is_vertex(&self) -> bool {
        self.tight.first() != Some(&0)
    }

    fn tight_on(mut self, constraint: u32) -> Self {
        self.tight.push(constraint);
        self
    }
}

fn moved(start: &[Form], amount: &Form, direction: &[Form]) -> Arc<[Form]> {
    start.iter().zip(direction).map(|(start, step)| start + &(amount * step)).collect()
}

impl Cell {
    /// All of space.
    pub fn space(dimension: usize) -> Self {
        let axis = |axis: usize| (0..dimension).map(|other| Form::from(i32::from(other == axis))).collect();
        let origin = Generator { coordinates: axis(dimension), tight: Tight::new() };
        Self {
            dimension,
            generators: vec![origin],
            lines: (0..dimension).map(axis).collect(),
            constraints: Vec::new(),
            cuts: 0,
        }
    }

    /// The dimension of the space that the cell lies in.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    pub fn vertices(&self) -> impl Iterator<Item = &[Form]> {
        self.generators.iter().filter(|generator| generator.is_vertex()).map(|generator| &*generator.coordinates)
    }

    /// The directions in which the cell has no end, and whether it has none the other way too.
    pub fn directions(&self) -> impl Iterator<Item = (&[Form], bool)> {
        let rays = self.generators.iter().filter(|generator| !generator.is_vertex());
        rays.map(|ray| (&*ray.coordinates, false)).chain(self.lines.iter().map(|line| (&**line, true)))
    }

    /// Affine functions, with the signs that they have on the cell, which together define it.
    pub fn constraints(&self) -> impl Iterator<Item = (&Affine, Signs)> {
        self.constraints.iter().map(|constraint| (&*constraint.affine, constraint.signs))
    }

    pub fn is_bounded(&self) -> bool {
        self.directions().next().is_none()
    }

    /// The constraints that are zero on the whole cell.
    pub fn equations(&self) -> impl Iterator<Item = &Affine> {
        let holds = |constraint: &&Constraint| {
            self.generators.iter().all(|generator| generator.tight.contains(&constraint.number))
        };
        self.constraints.iter().filter(holds).map(|constraint| &*constraint.affine)
    }

    pub fn is_solid(&self) -> bool {
        self.equations().next().is_none()
    }

    pub fn closure(&self) -> Self {
        let mut closure = self.clone();
        closure.constraints.iter_mut().for_each(|constraint| constraint.signs = constraint.signs | Signs::ZERO);
        closure
    }

    /// The interior of a solid cell.
    pub fn interior(&self) -> Self {
        let mut interior = self.clone();
        interior.constraints.iter_mut().for_each(|constraint| constraint.signs = constraint.signs & Signs::NONZERO);
        interior
    }

    /// Whether the face of the closure with these generators has a point of the cell.
    fn has_face<'a>(&self, face: impl Iterator<Item = &'a Generator> + Clone) -> bool {
        let mut strict = self.constraints.iter().filter(|constraint| !constraint.signs.meets(Signs::ZERO));
        face.clone().any(Generator::is_vertex)
            && !strict.any(|constraint| face.clone().all(|generator| generator.tight.contains(&constraint.number)))
    }

    pub(super) fn profile(&self, affine: &Affine, order: &dyn Order) -> Result<Profile, Stop> {
        budget::spend(1 + self.generators.len())?;
        let mut crossing = None;
        for (index, line) in self.lines.iter().enumerate() {
            let change = affine.along(line);
            if order.sign(&change)?.is_ne() {
                crossing = Some((index, change));
                break;
            }
        }
        let mut values = SmallVec::new();
        for generator in &self.generators {
            let value = if generator.is_vertex() {
                affine.at(&generator.coordinates)
            } else {
                affine.along(&generator.coordinates)
            };
            let sign = if crossing.is_some() { Ordering::Equal } else { order.sign(&value)? };
            values.push((value, sign));
        }
        let mut profile = Profile { values, crossing, signs: Signs::ANY };
        let sides = profile.values.iter().map(|value| value.1).collect::<Signs>() & Signs::NONZERO;
        if profile.crossing.is_none() && sides != Signs::NONZERO {
            let zeros =
                self.generators.iter().zip(&profile.values).filter(|(_, value)| value.1.is_eq()).map(|entry| entry.0);
            profile.signs = if self.has_face(zeros) { sides | Signs::ZERO } else { sides };
        }
        Ok(profile)
    }

    /// Exactly the signs that an affine function takes on the cell.
    pub fn signs(&self, affine: &Affine, order: &dyn Order) -> Result<Signs, Stop> {
        Ok(self.profile(affine, order)?.signs)
    }

    /// The generators that arise where edges cross the zero set.
    fn crossings(&self, profile: &Profile) -> Result<Vec<Generator>, Stop> {
        let side =
            |sign: Ordering| self.generators.iter().zip(&profile.values).filter(move |(_, value)| value.1 == sign);
        let mut found = Vec::new();
        for (above, (high, _)) in side(Ordering::Greater) {
            budget::spend(self.generators.len())?;
            for (below, (low, _)) in side(Ordering::Less) {
                let tight: Tight = above.tight.iter().copied().filter(|number| below.tight.contains(number)).collect();
                // Two generators span an edge when no third one is tight wherever both are.
                let on_face = |generator: &&Generator| tight.iter().all(|number| generator.tight.contains(number));
                if tight.len() + self.lines.len() + 1 < self.dimension
                    || self.generators.iter().filter(on_face).nth(2).is_some()
                {
                    continue;
                }
                let (a, b) = (&above.coordinates, &below.coordinates);
                let coordinates = match (above.is_vertex(), below.is_vertex()) {
                    (true, true) => {
                        let share = high / &(high - low);
                        a.iter()
                            .zip(b.iter())
                            .map(|(a, b)| if a == b { a.clone() } else { a + &(&share * &(b - a)) })
                            .collect()
                    }
                    (false, true) => moved(b, &-&(low / high), a),
                    _ => moved(a, &-&(high / low), b),
                };
                found.push(Generator { coordinates, tight });
            }
        }
        Ok(found)
    }

    /// The parts on which the function has each of the given sets of signs, where there are any.
    pub(super) fn split(
        &self,
        affine: Arc<Affine>,
        profile: &Profile,
        cases: &[Signs],
        order: &dyn Order,
    ) -> Result<Vec<Self>, Stop> {
        let number = self.cuts + 1;
        let (mut lines, mut middle, mut sides) = (self.lines.clone(), Vec::new(), Vec::new());
        if let Some((index, change)) = &profile.crossing {
            // Slide everything along the line into the zero set. The line becomes two rays.
            let line = lines.remove(*index);
            let slide = |start: &[Form], value: &Form| moved(start, &-&(value / change), &line);
            lines = lines.iter().map(|other| slide(other, &affine.along(other))).collect();
            for (generator, (value, _)) in self.generators.iter().zip(&profile.values) {
                middle.push(Generator {
                    coordinates: slide(&generator.coordinates, value),
                    tight: generator.tight.clone(),
                });
            }
            let tight: Tight =
                std::iter::once(0).chain(self.constraints.iter().map(|constraint| constraint.number)).collect();
            let forward = order.sign(change)?;
            sides.push((
                Generator { coordinates: line.iter().map(|step| -step).collect(), tight: tight.clone() },
                forward.reverse(),
            ));
            sides.push((Generator { coordinates: line, tight }, forward));
        } else {
            middle = self.crossings(profile)?;
            for (generator, (_, sign)) in self.generators.iter().zip(&profile.values) {
                if sign.is_eq() { middle.push(generator.clone()) } else { sides.push((generator.clone(), *sign)) }
            }
        }
        let part = |signs: &Signs| {
            let kept = sides.iter().filter(|(_, sign)| signs.has(*sign)).map(|(generator, _)| generator.clone());
            let generators = kept.chain(middle.iter().map(|generator| generator.clone().tight_on(number))).collect();
            let mut constraints = self.constraints.clone();
            constraints.push(Constraint { number, affine: Arc::clone(&affine), signs: *signs });
            Self { dimension: self.dimension, generators, lines: lines.clone(), constraints, cuts: number }.pruned()
        };
        Ok(cases.iter().filter(|signs| signs.meets(profile.signs)).map(part).collect())
    }

    /// Without the constraints that touch no vertex, which the others imply.
    fn pruned(mut self) -> Self {
        let Self { generators, constraints, .. } = &mut self;
        constraints.retain(|constraint| {
            generators.iter().any(|generator| generator.is_vertex() && generator.tight.contains(&constraint.number))
        });
        for ray in generators.iter_mut().filter(|generator| !generator.is_vertex()) {
            ray.tight
                .retain(|number| *number == 0 || constraints.iter().any(|constraint| constraint.number == *number));
        }
        self
    }

    /// The part on which the function has these signs, which may not be [`Signs::NONZERO`].
    pub fn cut(&self, affine: &Affine, signs: Signs, order: &dyn Order) -> Result<Option<Self>, Stop> {
        debug_assert!(signs != Signs::NONZERO);
        let profile = self.profile(affine, order)?;
        Ok(match profile.signs.satisfy(signs) {
            Some(holds) => holds.then(|| self.clone()),
            None => self.split(Arc::new(affine.clone()), &profile, &[signs], order)?.pop(),
        })
    }

    pub fn meet(&self, other: &Self, order: &dyn Order) -> Result<Option<Self>, Stop> {
        let mut common = self.clone();
        for (affine, signs) in other.constraints() {
            let Some(part) = common.cut(affine, signs, order)? else { return Ok(None) };
            common = part;
        }
        Ok(Some(common))
    }
}
