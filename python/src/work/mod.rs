//! One command: its settings, where it runs, and who hears of it.

mod supervise;

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray2, ndarray::Array2};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};
use seedscan::{
    Comparison, ExportFormat, ExportOptions, Frame, Kept, Measurement, Session, Settings,
    internal::{self, Blend},
};

use self::supervise::supervise;
use crate::{
    checked,
    frames::{to_dict, to_matrix},
    model::Model,
    results::{Found, Frontier},
    samples::Samples,
};

type Flags = Vec<(String, String)>;
type Dict<'py> = PyResult<Bound<'py, PyDict>>;

#[pyclass(module = "seedscan._native", frozen)]
pub struct Work {
    settings: Settings,
    threads: Option<usize>,
    checkpoint: Option<PathBuf>,
    listener: Py<PyAny>,
}

/// What a command on a model and samples starts from.
struct Job<'a> {
    session: &'a Session,
    model: seedscan::Model,
    samples: seedscan::Samples<'static>,
    settings: Settings,
}

impl Work {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Session) -> seedscan::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let session = checked(|| Session::new(self.threads))?;
        supervise(self.listener.bind(py), self.checkpoint.iter().fold(session, Session::checkpoint), work)
    }

    fn on<T: Send + 'static>(
        &self,
        py: Python<'_>,
        (model, samples): (&Model, &mut Samples),
        work: impl FnOnce(Job<'_>) -> seedscan::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (model, samples, settings) = (model.0.clone(), samples.take_samples(), self.settings.clone());
        self.run(py, move |session| work(Job { session, model, samples, settings }))
    }

    fn table<'py>(
        &self,
        py: Python<'py>,
        given: (&Model, &mut Samples),
        work: impl FnOnce(Job<'_>) -> seedscan::Result<Frame> + Send + 'static,
    ) -> Dict<'py> {
        to_dict(py, &self.on(py, given, work)?)
    }
}

impl Job<'_> {
    fn predict(&self) -> seedscan::Result<Frame> {
        self.session.predict(&self.model, &self.samples, &self.settings)
    }

    fn measure(&self) -> seedscan::Result<Measurement> {
        self.session.evaluate(&self.model, &self.samples, &self.settings)
    }

    fn compare(&self, measured: &Measurement, (model, samples, flags): &Rival) -> seedscan::Result<Comparison> {
        self.session.compare(measured, &self.session.evaluate(model, samples, &settings(flags)?)?)
    }
}

/// Another model, and the same rows under its names for them.
type Rival = (seedscan::Model, seedscan::Samples<'static>, Flags);
type GivenRival<'py> = Option<(PyRef<'py, Model>, PyRefMut<'py, Samples>, Flags)>;

fn rival(given: GivenRival<'_>) -> Option<Rival> {
    given.map(|(model, mut samples, flags)| (model.0.clone(), samples.take_samples(), flags))
}

fn ask(teacher: &Bound<'_, PyAny>, blends: &[Blend], inputs: usize) -> PyResult<Array2<f64>> {
    let rows = Array2::from_shape_fn((blends.len(), 2), |(blend, side)| blends[blend].rows[side] as i64);
    let shares = Array2::from_shape_fn((blends.len(), inputs), |(blend, input)| {
        blends[blend].shares.get(input).copied().unwrap_or(0.0)
    });
    let answers = teacher.call1((rows.into_pyarray(teacher.py()), shares.into_pyarray(teacher.py())))?;
    Ok(answers.extract::<PyReadonlyArray2<'_, f64>>()?.to_owned_array())
}

fn settings(flags: &Flags) -> seedscan::Result<Settings> {
    flags.iter().try_fold(Settings::default(), |all, (flag, value)| all.set(flag, value))
}

#[pymethods]
impl Work {
    #[new]
    #[pyo3(signature = (flags, listener, threads, checkpoint = None, validation = None, test = None))]
    fn new(
        flags: Flags,
        listener: Py<PyAny>,
        threads: Option<usize>,
        checkpoint: Option<PathBuf>,
        validation: Option<&mut Samples>,
        test: Option<&mut Samples>,
    ) -> PyResult<Self> {
        let settings = checked(|| settings(&flags))?;
        let settings = validation.map(Samples::take).into_iter().fold(settings, Settings::validation_columns);
        let settings = test.map(Samples::take).into_iter().fold(settings, Settings::test_columns);
        Ok(Self { settings, threads, checkpoint, listener })
    }

    fn scan(&self, py: Python<'_>, samples: &mut Samples) -> PyResult<Found> {
        let (samples, settings) = (samples.take_samples(), self.settings.clone());
        let summarise = |session: &Session, found: &seedscan::Found| session.summarise(found, Kept::InMemory);
        self.run(py, move |session| session.scan(&samples, &settings).inspect(|it| summarise(session, it))).map(Found)
    }

    /// The columns of `predict` that are not text.
    fn answers<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        samples: &mut Samples,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        Ok(self.on(py, (model, samples), |job| Ok(to_matrix(&job.predict()?)))?.into_pyarray(py))
    }

    fn predict<'py>(&self, py: Python<'py>, model: &Model, samples: &mut Samples) -> Dict<'py> {
        self.table(py, (model, samples), |job| job.predict())
    }

    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        samples: &mut Samples,
        against: GivenRival<'py>,
    ) -> Dict<'py> {
        let against = rival(against);
        self.table(py, (model, samples), move |job| {
            let measured = job.measure()?;
            Ok(match against {
                Some(against) => job.compare(&measured, &against)?.frame(),
                None => measured.segments().unwrap_or_else(|_| measured.frame()),
            })
        })
    }

    fn report(
        &self,
        py: Python<'_>,
        model: &Model,
        samples: &mut Samples,
        against: GivenRival<'_>,
    ) -> PyResult<String> {
        let against = rival(against);
        self.on(py, (model, samples), move |job| {
            let measured = job.measure()?;
            let comparison = against.map(|against| job.compare(&measured, &against)).transpose()?;
            job.session.evaluation_html(&measured, comparison.as_ref())
        })
    }

    fn explain<'py>(&self, py: Python<'py>, model: &Model, samples: &mut Samples, table: String) -> Dict<'py> {
        self.table(py, (model, samples), move |Job { session, model, samples, settings }| {
            let explanation = session.explain(&model, &samples, &settings)?;
            match &table[..] {
                "effects" => session.effects(&explanation),
                "terms" => session.terms(&explanation),
                _ => Ok(explanation.frame()),
            }
        })
    }

    fn drift<'py>(&self, py: Python<'py>, model: &Model, samples: &mut Samples) -> Dict<'py> {
        self.table(py, (model, samples), |it| it.session.drift(&it.model, &it.samples, &it.settings))
    }

    fn with_reference(&self, py: Python<'_>, model: &Model, samples: &mut Samples) -> PyResult<Model> {
        self.on(py, (model, samples), |it| it.session.with_reference(&it.model, &it.samples, &it.settings)).map(Model)
    }

    fn calibrate(&self, py: Python<'_>, model: &Model, samples: &mut Samples) -> PyResult<Model> {
        self.on(py, (model, samples), |it| Ok(Model(it.session.calibrate(&it.model, &it.samples, &it.settings)?.0)))
    }

    fn shrink(&self, py: Python<'_>, model: &Model, samples: &mut Samples, frontier: bool) -> PyResult<Frontier> {
        let shrink = move |Job { session, model, samples, settings }: Job<'_>| match frontier {
            true => session.frontier(&model, &samples, &settings, None),
            false => session.shrink(&model, &samples, &settings),
        };
        self.on(py, (model, samples), shrink).map(Frontier)
    }

    /// `teacher` takes the two rows and the shares of every blend, and gives its answers.
    fn distill(&self, py: Python<'_>, model: &Model, samples: &mut Samples, teacher: Py<PyAny>) -> PyResult<Frontier> {
        let raised = Arc::new(OnceLock::new());
        let kept = Arc::clone(&raised);
        let distill = move |Job { session, model, samples, settings }: Job<'_>| {
            let oracle = |blends: &[Blend]| {
                Python::attach(|py| ask(teacher.bind(py), blends, model.inputs().len())).map_err(|error| {
                    kept.set(error).ok();
                    internal::failure("the teacher raised an exception".to_owned())
                })
            };
            internal::distill(session, (&model, &oracle), &samples, &settings)
        };
        self.on(py, (model, samples), distill)
            .map(Frontier)
            .map_err(|error| raised.get().map_or(error, |it| it.clone_ref(py)))
    }

    fn export(
        &self,
        py: Python<'_>,
        model: &Model,
        format: &str,
        prefix: Option<String>,
        named_inputs: bool,
    ) -> PyResult<Vec<u8>> {
        let format = match format {
            "onnx" => ExportFormat::Onnx,
            "c" => ExportFormat::C,
            "h" => ExportFormat::CHeader,
            "bbnet" => ExportFormat::Bbnet,
            _ => {
                let cure = "End the name in .onnx, .c, .h or .bbnet, or give one of these as the format.";
                return Err(PyValueError::new_err(format!("there is no format {format:?}\n  {cure}")));
            }
        };
        let (model, mut options) = (model.0.clone(), ExportOptions::default());
        (options.prefix, options.named_inputs) = (prefix, named_inputs);
        self.run(py, move |session| session.export(&model, format, &options))
    }
}
