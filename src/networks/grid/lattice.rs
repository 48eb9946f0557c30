//! L1 norms on a fine grid, from the cells of a lattice whose size depends on the digits alone.
//!
//! Blocks of cells are halved where their bounds are widest. Each layer of tiles has blocks of its
//! own, so the thin ones, which are many and add little, are measured on few cells.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Design;
use super::convex::{Bounds, Layer, MOST_INPUTS, Node, Span, position};
use super::norms::Norm;
use super::tiles::Tiling;
use crate::budget::{self, Exhausted};
use crate::kernel::number::{Enclosure, Interval};
use crate::kernel::taylor::{FAST, Taylor};
use crate::solver::ranges::tolerance;
use crate::threads;

/// This bounds the memory, whatever the budget.
const MOST_BLOCKS: usize = 1 << 18;
/// The nodes that one thread measures at a time.
const CHUNK: usize = 16;

type Real = Interval<f64>;
/// A layer, and a cell in it.
type Key = (usize, Node);

#[derive(Clone)]
struct Block {
    layer: usize,
    spans: SmallVec<[Span; MOST_INPUTS]>,
    bounds: Bounds,
    /// The threshold for the nodes, once they are measured.
    threshold: Option<f64>,
    /// The block's part of the norm.
    share: Real,
    /// Of the width of the mean: what is due to the nodes' own widths, and what to the distance between them.
    noise: f64,
    coarseness: f64,
    /// Whether a lower threshold is of no use.
    is_stuck: bool,
}

struct Lattice<'a> {
    layers: Vec<Layer<'a>>,
    taylor: Taylor<f64>,
    blocks: Vec<Block>,
    /// The error at each node, and the threshold with which it was or is about to be measured.
    known: FxHashMap<Key, (Real, f64)>,
}

impl Block {
    /// The width that more work can remove.
    fn error(&self) -> f64 {
        let (noise, all) = (if self.is_stuck { 0.0 } else { self.noise }, self.noise + self.coarseness);
        match self.share.width() {
            width if all.is_finite() && all > 0.0 => width * ((noise + self.coarseness) / all),
            _ if noise + self.coarseness == 0.0 => 0.0,
            width => width,
        }
    }

    /// The axis across which halving helps most.
    fn worst_axis(&self, layer: &Layer<'_>) -> Option<usize> {
        let Bounds { ceiling, sag, shares } = &self.bounds;
        // What the sag does not explain is the norm's own bend, which grows with the square of the move.
        let bend = (self.coarseness - 3.0 * sag).max(0.0) / ceiling;
        let moves: f32 = shares.iter().map(|[_, moved]| moved).sum::<f32>() + f32::MIN_POSITIVE;
        let weight = |axis: &usize| {
            let weight = 3.0 * f64::from(shares[*axis][0]) + bend * f64::from(shares[*axis][1] / moves);
            let is_telling = weight.is_finite() && *sag < *ceiling;
            (if is_telling { weight.to_bits() } else { 0 }, self.spans[*axis].count)
        };
        (0..self.spans.len()).filter(|axis| layer.is_long(&self.spans, *axis)).max_by_key(weight)
    }
}

impl Lattice<'_> {
    fn block(&mut self, layer: usize, spans: &[Span]) -> Result<Block, Exhausted> {
        let bounds = self.layers[layer].bounds(spans, &mut self.taylor)?;
        Ok(Block {
            layer,
            spans: spans.into(),
            threshold: None,
            share: &Real::between(0.0, bounds.ceiling) * &self.layers[layer].volume(spans),
            noise: 0.0,
            coarseness: bounds.ceiling,
            is_stuck: !self.layers[layer].cell_error.refines(),
            bounds,
        })
    }

    /// What is to take a block's place: itself with its nodes measured or measured better, or its halves.
    fn successors(&mut self, index: usize) -> Result<SmallVec<[Block; 2]>, Exhausted> {
        let mut block = self.blocks[index].clone();
        let axis = block.worst_axis(&self.layers[block.layer]);
        match (block.threshold, axis) {
            (None, _) => block.threshold = Some(f64::INFINITY),
            (Some(_), Some(axis)) if block.is_stuck || block.coarseness >= block.noise => {
                let halves = block.spans[axis].halves();
                let half = |span: Span| {
                    block.spans[axis] = span;
                    let half = self.block(block.layer, &block.spans)?;
                    Ok(Block { threshold: block.threshold, ..half })
                };
                return halves.into_iter().map(half).collect();
            }
            (Some(threshold), _) => block.threshold = Some(threshold.min(block.noise).min(1e100) / 6.0),
        }
        Ok(smallvec::smallvec![block])
    }

    /// Notes the nodes that a block needs measured, and pays the least that they will cost.
    fn request(&mut self, block: &Block, wanted: &mut Vec<Key>) -> Result<(), Exhausted> {
        let layer = &self.layers[block.layer];
        let Some(threshold) = block.threshold.filter(|_| block.bounds.sag.is_finite()) else { return Ok(()) };
        for (node, _) in [false, true].into_iter().flat_map(|above| layer.nodes(&block.spans, above)) {
            let key = (block.layer, node);
            budget::spend(2)?;
            let known = self.known.get(&key);
            // Neighbours ask for nearly the same, and one answer serves them all.
            if known.is_none_or(|known| known.1 > 2.0 * threshold) {
                budget::spend(layer.cell_error.least_cost() as usize)?;
                self.known.insert(key, (known.map_or(Real::nonnegative(), |known| known.0), threshold));
                wanted.push(key);
            }
        }
        Ok(())
    }

    /// Measures nodes on all cores. No result depends on the order.
    fn measure(&mut self, mut wanted: Vec<Key>) {
        wanted.sort_unstable();
        wanted.dedup();
        let allowance = 4 * (budget::left() / (wanted.len() as u64 + 4));
        let chunks = wanted.chunk_by(|a, b| a.0 == b.0).flat_map(|keys| keys.chunks(CHUNK)).collect_vec();
        let chunk = |keys: &&[Key]| {
            let mut cell_error = self.layers[keys[0].0].cell_error.clone();
            let (least, dimension) = (cell_error.least_cost(), cell_error.tiling.dimension());
            let cell = |key: &Key| {
                cell_error.threshold = self.known[key].1;
                cell_error.cell(&position(&key.1)[..dimension], least + allowance)
            };
            let errors = budget::separately(u64::MAX, || keys.iter().map(cell).collect_vec()).0;
            (errors, cell_error.spent.saturating_sub(least * keys.len() as u64))
        };
        let results = threads::each(&chunks, wanted.len() <= 2 * CHUNK, chunk);
        budget::charge(results.iter().map(|result| result.1 as usize).sum());
        for (key, error) in wanted.iter().zip(results.into_iter().flat_map(|result| result.0)) {
            self.known.entry(*key).and_modify(|known| known.0 = known.0.meet(&error));
        }
    }

    /// Narrows a block's share by the errors at its nodes.
    fn evaluate(&self, block: &mut Block) {
        let (layer, sag) = (&self.layers[block.layer], block.bounds.sag);
        let Some(threshold) = block.threshold.filter(|_| sag.is_finite()) else { return };
        let [below, above]: [Real; 2] = [false, true].map(|above| {
            let nodes = layer.nodes(&block.spans, above);
            nodes.iter().map(|(node, weight)| weight * &self.known[&(block.layer, *node)].0).sum()
        });
        let sag = Real::between(0.0, sag);
        let mean = Real::new((&below - &sag).lower, (&above + &sag.times(2)).upper);
        block.share = block.share.meet(&(&mean * &layer.volume(&block.spans)));
        let noise = (below.width() + above.width()) / 2.0;
        // Figures that are halved many times over to no effect err by rounding, or have spent their allowance.
        block.is_stuck |= block.noise > 0.0
            && noise >= 0.9 * block.noise
            && noise >= 100.0 * threshold * layer.cell_error.tiling.figures() as f64;
        let is_long = (0..block.spans.len()).any(|axis| layer.is_long(&block.spans, axis));
        block.coarseness = if is_long && noise.is_finite() { (mean.width() - noise).max(0.0) } else { 0.0 };
        block.noise = noise;
    }

    fn total(&self) -> Real {
        self.blocks.iter().map(|block| block.share).sum()
    }

    /// Improves the blocks that err most. Tells whether there was any to improve.
    fn refine(&mut self, digits: u32) -> Result<bool, Exhausted> {
        budget::spend(1 + self.blocks.len() / 2)?;
        let (total, mut errors) = (self.total(), self.blocks.iter().map(Block::error).enumerate().collect_vec());
        let mut excess = total.width() - 0.98 * tolerance(digits) * total.lower;
        let removable: f64 = errors.iter().map(|entry| entry.1).sum();
        if excess <= 0.0 || removable < total.width() / 8.0 || removable == 0.0 || errors.len() >= MOST_BLOCKS {
            return Ok(false);
        }
        errors.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut wanted, mut planned) = (Vec::new(), Vec::new());
        // The rest of the budget is for halving the tiles of the nodes.
        budget::share(2, || {
            for &(index, error) in errors.iter().take_while(|entry| entry.1 >= errors[0].1 / 4.0) {
                let successors = self.successors(index)?;
                successors.iter().try_for_each(|block| self.request(block, &mut wanted))?;
                planned.push((index, successors));
                excess -= error / 4.0;
                if excess < 0.0 && planned.len() > errors.len() / 32 {
                    break;
                }
            }
            Ok::<(), Exhausted>(())
        })
        .or_else(|exhausted| if planned.is_empty() { Err(exhausted) } else { Ok(()) })?;
        self.measure(wanted);
        for (index, mut successors) in planned {
            successors.iter_mut().for_each(|block| self.evaluate(block));
            self.blocks[index] = successors.remove(0);
            self.blocks.extend(successors);
        }
        Ok(true)
    }
}

impl Design {
    /// An L1 norm to so many digits, or to as many as the budget allows. `None` if it allows none.
    pub(super) fn on_lattice(&self, norm: Norm, tiling: &Tiling<f64>, digits: u32) -> Option<Enclosure> {
        let tilings = (self.dimension() <= MOST_INPUTS).then(|| tiling.layers())?;
        let layer = |tiling| Layer::new(self, norm, self.cell_error(norm, tiling, digits, FAST)?);
        let mut lattice = Lattice {
            layers: tilings.iter().map(layer).collect::<Option<_>>()?,
            taylor: Taylor::new(&self.target.function, &self.target.inputs, 3, FAST),
            blocks: Vec::new(),
            known: FxHashMap::default(),
        };
        for layer in 0..tilings.len() {
            for spans in lattice.layers[layer].blocks().collect_vec() {
                let block = lattice.block(layer, &spans).ok()?;
                lattice.blocks.push(block);
            }
        }
        let mut best = lattice.total();
        while lattice.refine(digits) == Ok(true) {
            best = best.meet(&lattice.total());
        }
        Some(best.enclosure())
    }
}
