//! Optimizers that are ask-and-tell objects in Python.
//!
//! The object keeps its own population. The island's members, which the logs and migration see,
//! are the best that it has found or been sent.

use std::sync::Arc;

use archipel_core::genome::{Genes, Shape};
use archipel_core::kinds::Kind;
use archipel_core::operators::Context;
use archipel_core::{Error, Evaluator, Member, Optimizer, Population, Search};
use numpy::IntoPyArray;
use numpy::ndarray::Array2;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays;
use crate::callee::Callee;

pub const OPTIMIZER: Kind =
    Kind::optimizer("", "your own ask-and-tell object", &[], |arguments, problem, _| {
        Ok(Box::new(PythonOptimizer(Callee::of(arguments, problem))))
    });

/// It calls an `Optimizer` of `_optimizers.py`.
struct PythonOptimizer(Callee);

struct PythonSearch<'a> {
    callee: &'a Callee,
    size: usize,
    /// A `Search` of `_optimizers.py`, from generation 0 on.
    search: Option<Arc<Py<PyAny>>>,
}

impl Optimizer for PythonOptimizer {
    fn start(&self, _shape: &Shape, size: usize) -> Box<dyn Search + '_> {
        Box::new(PythonSearch { callee: &self.0, size, search: None })
    }

    fn evaluations(&self, size: usize) -> std::ops::RangeInclusive<u64> {
        size as u64..=u64::MAX
    }
}

/// Each gene's lowest and highest value, and whether it is whole.
fn bounds(shape: &Shape, offset: f64) -> Vec<(f64, f64, bool)> {
    let of_gene = |gene| match shape.genes() {
        Genes::Bits => (0.0, 1.0, true),
        Genes::Integers { min, max, .. } => {
            (f64::from(min) + offset, f64::from(max) + offset, true)
        }
        Genes::Reals { min, max, .. } => (min, max, false),
        Genes::Mixed => {
            let (variable, (min, max)) = (shape.variable(gene), shape.variable(gene).bounds());
            (min, max, variable.is_integer() || variable.is_choice())
        }
        _ => (0.0, shape.length() as f64 - 1.0, true),
    };
    (0..shape.length()).map(of_gene).collect()
}

impl PythonSearch<'_> {
    fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Error> {
        let search = self.search.clone().expect("generation 0 or a checkpoint has made it");
        self.callee.session.call(move |py| work(search.bind(py)))
    }

    fn inject<'m>(&self, migrants: impl Iterator<Item = Member<'m>>) -> Result<(), Error> {
        let (mut genes, mut costs) = (Vec::new(), Vec::new());
        for Member { genome, cost, .. } in migrants {
            genes.extend(genome.numbers().iter().map(|gene| gene + self.callee.offset));
            costs.push(cost);
        }
        let genomes = Array2::from_shape_vec((costs.len(), genes.len() / costs.len()), genes)
            .expect("the genomes have one length");
        self.call(move |search| {
            let arguments = (genomes.into_pyarray(search.py()), costs.into_pyarray(search.py()));
            search.call_method1("inject", arguments).map(drop)
        })
    }

    fn ask(&self, shape: &Shape) -> Result<Population, Error> {
        let numbers = self.call(|search| arrays::from_python(&search.call_method0("ask")?))?;
        let mut children = Population::new(shape.clone());
        children.resize(numbers.len() / shape.length());
        let rows = numbers.chunks_exact(shape.length());
        for (mut genome, row) in children.genomes_mut().iter_mut().zip(rows) {
            let genes = Vec::from_iter(row.iter().map(|number| number - self.callee.offset));
            let invalid =
                |cause| self.callee.blame(&format!("asked for an invalid genome: {cause}"));
            genome.set_numbers(&genes).map_err(invalid)?;
        }
        Ok(children)
    }
}

impl Search for PythonSearch<'_> {
    fn initialize(
        &mut self,
        members: &mut Population,
        size: usize,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let genes = bounds(members.genomes().shape(), self.callee.offset);
        let seed = context.random().bits();
        let fill = move |keywords: &Bound<'_, PyDict>| {
            keywords.set_item("genes", genes)?;
            keywords.set_item("population", size)?;
            keywords.set_item("seed", seed)
        };
        self.search = Some(self.callee.call(fill, |search| Ok(Arc::new(search.clone().unbind())))?);
        evaluator.evaluate(members, context)?;
        if !members.is_empty() {
            self.inject(members.iter())?;
        }
        self.step(members, evaluator, context)
    }

    /// Asks until it has had an island's worth of genomes, so that `generations` compare.
    fn step(
        &mut self,
        members: &mut Population,
        evaluator: &mut Evaluator<'_>,
        context: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (mut all, mut asked) = (members.clone(), 0);
        while asked < self.size {
            let mut children = self.ask(all.genomes().shape())?;
            let count = children.len();
            evaluator.evaluate(&mut children, context)?;
            children.iter().for_each(|child| all.push(child));
            if children.len() < count {
                break;
            }
            let costs = children.costs().to_vec();
            self.call(|own| own.call_method1("tell", (costs.into_pyarray(own.py()),)).map(drop))?;
            asked += count;
        }
        let mut best = Vec::new();
        all.best(self.size.min(all.len()), &mut best);
        members.clear();
        members.extend_from(&all, &best);
        Ok(())
    }

    fn admits(&self, _migrant: Member<'_>, _members: &Population) -> bool {
        self.call(|search| search.getattr("takes_migrants")?.is_truthy()).unwrap_or(false)
    }

    fn migrated(&mut self, members: &Population, places: &[u32]) {
        // An exception has stopped the session, so the next `ask` fails.
        let _ = self.inject(places.iter().map(|&place| members.get(place as usize)));
    }

    /// It is called after an interrupt too, when the session makes no more calls.
    fn save(&self) -> Vec<u8> {
        let pickled = |search: &Arc<Py<PyAny>>| {
            Python::attach(|py| search.call_method0(py, "pickled")?.extract::<Vec<u8>>(py)).ok()
        };
        self.search.as_ref().and_then(pickled).unwrap_or_default()
    }

    fn restore(&mut self, state: &[u8], _members: &Population) -> Result<(), Error> {
        let unpickled = |py: Python<'_>| {
            py.import("pickle")?.call_method1("loads", (state,)).map(Bound::unbind)
        };
        let search = Python::attach(unpickled).map_err(|_| Error::new("it was not pickled"))?;
        self.search = Some(Arc::new(search));
        Ok(())
    }
}
