//! Checks a model's claims against a recording.

use std::ops::Range;

use blockwise_project::literal::Literal;
use blockwise_project::prose;
use blockwise_project::text::{clip_middle, leading_name};
use blockwise_recording::StepKind;
use blockwise_recording::program::{ScopeKind, SiteKind, Source, Term};
use blockwise_running::runner::{Entry, Runner};

use super::Witness;
use crate::reply::claims::{self, Claim, Subject, Whereabouts};

const MOST_CLAIMS: usize = 12;
/// A claim that names no step is looked for in this many. In a longer run it cannot be called false.
const MOST_STEPS: usize = 5000;
const LONGEST_COMPARED: usize = 1000;
const LONGEST_SHOWN: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Confirmed,
    /// With what is true.
    Contradicted(String),
    /// With the reason.
    Unchecked(String),
}

/// How many had each finding. Result files hold this, so a field is never renamed.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Claims {
    pub confirmed: usize,
    pub contradicted: usize,
    pub unchecked: usize,
}

impl Claims {
    pub fn count<'a>(citations: impl Iterator<Item = &'a Citation>) -> Self {
        let mut claims = Self::default();
        for citation in citations {
            match citation.finding {
                Finding::Confirmed => claims.confirmed += 1,
                Finding::Contradicted(_) => claims.contradicted += 1,
                Finding::Unchecked(_) => claims.unchecked += 1,
            }
        }
        claims
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    /// `t = 5`, or `returns 5`.
    pub claim: String,
    pub finding: Finding,
    /// The run that it was checked against, and the step that shows it true or false.
    pub entry: Entry,
    pub step: Option<usize>,
}

impl Citation {
    /// As the model is told it.
    pub fn correction(&self) -> Option<String> {
        let Finding::Contradicted(truth) = &self.finding else { return None };
        let place = self.step.map(|step| format!(" at step {}", step + 1)).unwrap_or_default();
        Some(format!("- You wrote `{}`{place}, but {truth}.", self.claim))
    }

    /// Takes from the same claims, as checked against another run, each that fares better there.
    pub fn merge(citations: &mut Vec<Self>, others: Vec<Self>) {
        let rank = |citation: &Self| match citation.finding {
            Finding::Confirmed => 2,
            Finding::Unchecked(_) => 1,
            Finding::Contradicted(_) => 0,
        };
        for other in others {
            match citations.iter_mut().find(|citation| citation.claim == other.claim) {
                Some(citation) if rank(&other) > rank(citation) => *citation = other,
                Some(_) => {}
                None => citations.push(other),
            }
        }
    }
}

/// A step, and a value that the claim's subject had there.
type Sighting = (usize, String);

impl Witness<'_> {
    /// For a model that was shown our step numbers.
    pub async fn check(&self, runner: &impl Runner, prose: &str) -> Vec<Citation> {
        let mut citations = Vec::new();
        for claim in claims::find(prose).into_iter().take(MOST_CLAIMS) {
            let citation = match claim.anchor {
                Whereabouts::Step(step) => self.check_at(runner, &claim, step).await,
                _ => self.check_among(&claim, 0..self.recording.steps().len()),
            };
            citations.extend(citation.filter(|citation| !citations.contains(citation)));
        }
        citations
    }

    /// For a model that saw no step or line numbers, and speaks of these steps.
    pub fn check_within(&self, prose: &str, steps: Range<usize>) -> Vec<Citation> {
        let mut citations = Vec::new();
        for claim in claims::find(prose).into_iter().take(MOST_CLAIMS) {
            let claim = Claim { anchor: Whereabouts::Nowhere, ..claim };
            // A verdict on a block often says what came of it later.
            let is_true = |citation: &Citation| citation.finding == Finding::Confirmed;
            let near = self.check_among(&claim, steps.clone());
            let far = || self.check_among(&claim, 0..self.recording.steps().len());
            let citation =
                near.clone().filter(is_true).or_else(|| far().filter(is_true)).or(near).or_else(far);
            citations.extend(citation.filter(|citation| !citations.contains(citation)));
        }
        citations
    }

    async fn check_at(&self, runner: &impl Runner, claim: &Claim, step: usize) -> Option<Citation> {
        if let Some(reason) = self.refusal(step) {
            let is_invented = step >= self.recording.steps().len();
            let finding =
                if is_invented { Finding::Contradicted(reason) } else { Finding::Unchecked(reason) };
            let is_about_run =
                claim.is_cited || self.check_among(claim, 0..self.recording.steps().len()).is_some();
            return is_about_run.then(|| self.citation(claim, finding, None));
        }
        if matches!(claim.subject, Subject::Unreadable(_)) {
            return Some(self.citation(
                claim,
                Finding::Unchecked("it gives no plain value".to_owned()),
                Some(step),
            ));
        }
        let mut seen = self.sightings(claim, step, true);
        let mut reason = "the recording has no such value at that step".to_owned();
        match &claim.subject {
            Subject::Expression(expression) if seen.is_empty() && term_of(expression).is_none() => {
                for time in self.times(step) {
                    match self.evaluate(runner, expression, step, time).await {
                        Ok(value) => seen.push((step, value)),
                        Err(error) => reason = error,
                    }
                }
            }
            _ => {}
        }
        match self.judge(claim, &seen, true) {
            None if claim.is_cited => Some(self.citation(claim, Finding::Unchecked(reason), Some(step))),
            citation => citation,
        }
    }

    /// None if the subject is nothing that the run has, as in "the answer is 5".
    fn check_among(&self, claim: &Claim, steps: Range<usize>) -> Option<Citation> {
        let is_in_place = |&step: &usize| match claim.anchor {
            Whereabouts::Line(line) => self.recording.span(step).line == line,
            _ => true,
        };
        let mut steps = steps.filter(|&step| self.focus.includes(step)).filter(is_in_place);
        let mut seen: Vec<Sighting> = Vec::new();
        for step in steps.by_ref().take(MOST_STEPS) {
            seen.extend(self.sightings(claim, step, false).into_iter().rev());
            seen.dedup_by(|later, earlier| later.1 == earlier.1);
            if seen.last().is_some_and(|(_, truth)| truth.len() >= LONGEST_COMPARED) {
                break;
            }
        }
        self.judge(claim, &seen, steps.next().is_none())
    }

    fn judge(&self, claim: &Claim, seen: &[Sighting], is_complete: bool) -> Option<Citation> {
        let is_it =
            |(_, truth): &&Sighting| Literal::parse(truth).is_some_and(|truth| claim.value.describes(&truth));
        if let Some((step, _)) = seen.iter().find(is_it) {
            return Some(self.citation(claim, Finding::Confirmed, Some(*step)));
        }
        let is_at_step = matches!(claim.anchor, Whereabouts::Step(_));
        let (step, truth) = if is_at_step { seen.first() } else { seen.last() }?;
        if !claim.is_cited && self.is_quoted_code(claim) {
            return None;
        }
        let mut values: Vec<String> = Vec::new();
        for (_, value) in seen.iter().rev() {
            let value = clip_middle(value, LONGEST_SHOWN);
            values.extend(Some(value).filter(|value| values.len() < 5 && !values.contains(value)));
        }
        values.reverse();
        let is_comparable = |(_, truth): &Sighting| Literal::parse(truth).is_some() && !truth.contains("...");
        let shown = clip_middle(truth, LONGEST_SHOWN);
        let finding = match seen.iter().all(is_comparable) {
            false => Finding::Unchecked(format!("{shown} cannot be compared with it")),
            _ if !is_complete => Finding::Unchecked("it names no step, and the run is long".to_owned()),
            _ if is_at_step || values.len() == 1 => {
                Finding::Contradicted(format!("the recording has {shown}"))
            }
            _ => {
                Finding::Contradicted(format!("the recording has {}, and never that", values.join(", then ")))
            }
        };
        Some(self.citation(claim, finding, Some(*step)))
    }

    /// "`t = 0` starts the sum" names a statement, and claims nothing. Nor does quoting the test.
    fn is_quoted_code(&self, claim: &Claim) -> bool {
        let Subject::Expression(expression) = &claim.subject else { return false };
        ["=", "=="].iter().any(|link| {
            let quoted = prose::spellings(&format!("{expression} {link} {}", claim.value));
            prose::holds(&self.code, &quoted) || prose::holds(&self.test, &quoted)
        })
    }

    /// The subject's values at a step. "At" may mean before or after, so both count.
    fn sightings(&self, claim: &Claim, step: usize, is_named: bool) -> Vec<Sighting> {
        let (recording, frame) = (self.recording, self.recording.steps()[step].frame);
        let expression = match &claim.subject {
            Subject::Result(call) => return self.results(call.as_deref(), step, is_named),
            Subject::Expression(expression) => expression,
            Subject::Unreadable(_) => return Vec::new(),
        };
        if let Some(outcome) =
            self.outcome_of(expression, step).filter(|_| matches!(claim.value, Literal::Bool(_)))
        {
            return vec![(step, Literal::Bool(outcome).to_string())];
        }
        let Some(term) = term_of(expression) else {
            let is_call = expression.ends_with(')');
            return if is_call { self.results(Some(expression), step, is_named) } else { Vec::new() };
        };
        let value = |time| {
            let place = recording.resolve(&term, frame, time)?;
            (place.is_whole && !recording.is_definition(place.value, time))
                .then(|| (step, recording.repr(place.value, time, LONGEST_COMPARED)))
        };
        self.times(step).into_iter().filter_map(value).collect()
    }

    /// Which way a step went, if `expression` is its condition.
    fn outcome_of(&self, expression: &str, step: usize) -> Option<bool> {
        let (program, outcome) = (self.recording.program(), self.recording.outcome(step)?);
        let site = program.site(self.recording.site_at(step)?);
        let header = prose::spellings(program.text(site.span).trim_end_matches(':'));
        let is_it = expression == "condition" || header.get(1..) == Some(&prose::spellings(expression));
        (is_it && matches!(site.kind, SiteKind::If | SiteKind::While)).then_some(outcome)
    }

    /// What was returned at a step, or for a step that is named, by its own call and those that it made.
    fn results(&self, call: Option<&str>, step: usize, is_named: bool) -> Vec<Sighting> {
        let recording = self.recording;
        let related = recording.calls_of(step).filter(|_| is_named && recording.site_at(step).is_some());
        let ends =
            related.take(MOST_STEPS).chain([step]).filter_map(|related| recording.activation(related).last);
        let is_return = |&last: &usize| {
            let end = recording.steps()[last];
            let (program, scope) = (recording.program(), recording.scope_of(end.frame));
            // A generator gives what it yields, and not the None that it ends with.
            let yields = |site| program.site(site).wording.yields;
            end.kind == StepKind::Return
                && scope.kind == ScopeKind::Function
                && !program.sites_in(scope).any(yields)
        };
        ends.map(|last| last as usize)
            .filter(|&last| (is_named || last == step) && is_return(&last))
            .filter(|&last| {
                call.is_none_or(|call| self.is_call(call, recording.activation(last).first as usize))
            })
            .map(|last| {
                (
                    if is_named { step } else { last },
                    recording.repr(recording.result(last), last, LONGEST_COMPARED),
                )
            })
            .collect()
    }

    /// Whether words such as `total([2, 3])`, `total` or "it" may mean the call at a step.
    fn is_call(&self, words: &str, step: usize) -> bool {
        let (recording, frame) = (self.recording, self.recording.steps()[step].frame);
        let (scope, name) = (recording.scope_of(frame), leading_name(words));
        let is_own_name = scope.name.rsplit('.').next() == Some(name);
        let Some((written, "")) = prose::bracketed(&words[name.len()..]) else {
            let is_pronoun =
                ["it", "function", "code", "program", "and", "but"].contains(&name.to_lowercase().as_str());
            return name == words && (is_own_name || is_pronoun);
        };
        let is_given = |(written, parameter): (&&str, &String)| {
            let truth = recording.repr(recording.value_of(frame, parameter, step), step, LONGEST_COMPARED);
            let written = written.strip_prefix(&format!("{parameter}=")).unwrap_or(written);
            Literal::parse(written)
                .zip(Literal::parse(&truth))
                .is_some_and(|(written, truth)| written.describes(&truth))
        };
        is_own_name
            && written.len() <= scope.parameters.len()
            && written.iter().zip(&scope.parameters).all(is_given)
    }

    fn defines_function(&self, name: &str) -> bool {
        self.recording.program().scopes.iter().any(|scope| {
            (scope.kind, scope.span.source) == (ScopeKind::Function, Source::Code)
                && scope.name.rsplit('.').next() == Some(name)
        })
    }

    fn citation(&self, claim: &Claim, finding: Finding, step: Option<usize>) -> Citation {
        let value = clip_middle(&claim.value.to_string(), LONGEST_SHOWN);
        let claim = match &claim.subject {
            Subject::Expression(expression) if term_of(expression).is_some() => {
                format!("{expression} = {value}")
            }
            Subject::Expression(expression) => format!("{expression} is {value}"),
            Subject::Result(Some(call)) if self.defines_function(leading_name(call)) => {
                format!("{call} returns {value}")
            }
            Subject::Result(_) => format!("returns {value}"),
            Subject::Unreadable(words) => clip_middle(words, LONGEST_SHOWN),
        };
        Citation { claim, finding, entry: self.entry, step }
    }
}

/// A name with plain fields and indexes, which the recording holds without another run.
fn term_of(expression: &str) -> Option<Term> {
    let name = leading_name(expression);
    let (mut term, mut rest) = (Term::Name(name.to_owned()), &expression[name.len()..]);
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix('.') {
            let field = leading_name(after);
            (term, rest) = (Term::Field(Box::new(term), field.to_owned()), &after[field.len()..]);
            continue;
        }
        let (index, after) = rest.strip_prefix('[')?.split_once(']')?;
        let index = match Literal::parse(index) {
            Some(Literal::Int(number)) => Term::Int(number.try_into().ok()?),
            Some(text @ Literal::Text(_)) => Term::Text(text.to_string()),
            _ => (leading_name(index) == index).then(|| Term::Name(index.to_owned()))?,
        };
        (term, rest) = (Term::Item(Box::new(term), Box::new(index)), after);
    }
    name.starts_with(|first: char| !first.is_ascii_digit()).then_some(term)
}
