//! The monomials of a truncated Taylor series in several variables, and how they multiply.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The monomials up to one order, by degree: 1, then each variable, then the rest.
#[derive(Debug)]
pub struct Monomials {
    /// The variables of each monomial, repeated by their exponents.
    pub factors: Vec<Vec<usize>>,
    /// For each monomial, the pairs that multiply to it and whose first member is not 1.
    pub pairs: Vec<Vec<(usize, usize)>>,
    /// The mean of each monomial's absolute value over `[-1, 1]^d` is one over this.
    pub moments: Vec<usize>,
    /// Whether each monomial is a square.
    pub even: Vec<bool>,
    /// How many monomials there are below the top order.
    pub lower: usize,
}

type Known = FxHashMap<(usize, usize), Arc<Monomials>>;
static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);

impl Monomials {
    pub fn of(variables: usize, order: usize) -> Arc<Self> {
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(known.entry((variables, order)).or_insert_with(|| Arc::new(Self::new(variables, order))))
    }

    fn new(variables: usize, order: usize) -> Self {
        let of_degree = |degree: usize| (0..variables).combinations_with_replacement(degree);
        let factors: Vec<Vec<usize>> = std::iter::once(Vec::new()).chain((1..=order).flat_map(of_degree)).collect();
        let position: FxHashMap<&[usize], usize> = factors.iter().map(Vec::as_slice).zip(0..).collect();
        let mut pairs = vec![Vec::new(); factors.len()];
        for (i, a) in factors.iter().enumerate().skip(1) {
            for (j, b) in factors.iter().enumerate().take_while(|(_, b)| a.len() + b.len() <= order) {
                pairs[position[a.iter().merge(b).copied().collect_vec().as_slice()]].push((i, j));
            }
        }
        let exponents = |monomial: &Vec<usize>| monomial.iter().dedup_with_count().map(|entry| entry.0).collect_vec();
        Self {
            moments: factors
                .iter()
                .map(|monomial| exponents(monomial).iter().map(|power| power + 1).product())
                .collect(),
            even: factors.iter().map(|monomial| exponents(monomial).iter().all(|power| power % 2 == 0)).collect(),
            lower: factors.iter().filter(|monomial| monomial.len() < order).count(),
            pairs,
            factors,
        }
    }

    pub fn count(&self) -> usize {
        self.factors.len()
    }

    #[inline]
    pub fn degree(&self, monomial: usize) -> usize {
        self.factors[monomial].len()
    }
}
