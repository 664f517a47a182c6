//! Checks a model's claims against a recording.

use std::collections::HashSet;

use blockwise_project::literal::Literal;
use blockwise_project::prose;
use blockwise_project::text::{clip_middle, leading_name};
use blockwise_recording::StepKind;
use blockwise_recording::program::{ScopeKind, SiteKind, Term};
use blockwise_running::runner::{Entry, Runner};

use super::Witness;
use crate::reply::claims::{self, Claim, Subject, Wording};

/// Each expression takes a run of its own, so a reply's further ones are marked as unchecked.
const MOST_EXPRESSIONS: usize = 60;
const MOST_CALLS: usize = 5000;
const LONGEST_COMPARED: usize = 1000;
const LONGEST_SHOWN: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Judgement {
    Confirmed,
    /// With what is true.
    Contradicted(String),
    /// With the reason.
    Unchecked(String),
}

/// How many had each judgement. Result files hold this, so a field is never renamed.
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
            match citation.judgement {
                Judgement::Confirmed => claims.confirmed += 1,
                Judgement::Contradicted(_) => claims.contradicted += 1,
                Judgement::Unchecked(_) => claims.unchecked += 1,
            }
        }
        claims
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    /// `t = 5`, or `returns 5`.
    pub claim: String,
    pub judgement: Judgement,
    /// The run that it was checked against, and the step that shows it true or false.
    pub entry: Entry,
    pub step: Option<usize>,
}

impl Citation {
    /// As the model is told it.
    pub fn correction(&self) -> Option<String> {
        let Judgement::Contradicted(truth) = &self.judgement else { return None };
        let place = self.step.map(|step| format!(" at step {}", step + 1)).unwrap_or_default();
        Some(format!("- You wrote `{}`{place}, but {truth}.", self.claim))
    }
}

/// A value that a claim's subject had at its step.
struct Sighting {
    value: String,
    /// It is left over from an earlier step, and this one replaces it unread.
    is_stale: bool,
}

impl Sighting {
    fn of(value: String) -> Self {
        Self { value, is_stale: false }
    }
}

impl Witness<'_> {
    pub async fn check(&self, runner: &impl Runner, text: &str) -> Vec<Citation> {
        let (mut citations, mut seen, mut runs_left) = (Vec::new(), HashSet::new(), MOST_EXPRESSIONS);
        for claim in claims::find(text) {
            let citation = self.check_one(runner, &claim, &mut runs_left).await;
            citations.extend(
                citation.filter(|new| seen.insert((new.claim.clone(), claim.step, new.judgement.clone()))),
            );
        }
        citations
    }

    /// For a model that was shown no step, and so cites none of ours.
    pub fn uncheckable(&self, text: &str) -> Vec<Citation> {
        let judgement = Judgement::Unchecked("the model was not shown this run".to_owned());
        let cited = claims::find(text).into_iter().filter(|claim| claim.wording.is_bracketed());
        cited.map(|claim| self.citation(&claim, judgement.clone(), None)).collect()
    }

    /// None for words that turn out not to be about a value of this run.
    async fn check_one(
        &self,
        runner: &impl Runner,
        claim: &Claim,
        runs_left: &mut usize,
    ) -> Option<Citation> {
        let (step, is_cited) = (claim.step, claim.wording.is_bracketed());
        if let Some(reason) = self.refusal(step) {
            let is_invented = claim.wording == Wording::Cited && step >= self.recording.steps().len();
            let judgement =
                if is_invented { Judgement::Contradicted(reason) } else { Judgement::Unchecked(reason) };
            return is_cited.then(|| self.citation(claim, judgement, None));
        }
        let judgement = match self.sightings(runner, claim, runs_left).await {
            Ok(seen) => self.judge(claim, &seen),
            Err(reason) => is_cited.then_some(Judgement::Unchecked(reason))?,
        };
        let is_worth_showing = claim.wording != Wording::Loose || judgement == Judgement::Confirmed;
        is_worth_showing.then(|| self.citation(claim, judgement, Some(step)))
    }

    /// `seen` has at least one, and the value after the step comes first.
    fn judge(&self, claim: &Claim, seen: &[Sighting]) -> Judgement {
        let readings = claims::readings(&claim.value);
        let is_it = |Sighting { value, .. }: &&Sighting| match Literal::parse(value) {
            Some(truth) if !readings.is_empty() => readings.iter().any(|reading| reading.describes(&truth)),
            _ => prose::spellings(value) == prose::spellings(&claim.value) && !value.contains('#'),
        };
        let shown = clip_middle(&seen[0].value, LONGEST_SHOWN);
        let is_comparable = |sighting: &Sighting| {
            Literal::parse(&sighting.value).is_some()
                && sighting.value.len() < LONGEST_COMPARED
                && !sighting.value.contains("...")
        };
        let lacks_quotes =
            |sighting: &Sighting| Literal::parse(&sighting.value) == Some(Literal::Text(claim.value.clone()));
        Judgement::Unchecked(match seen.iter().find(is_it) {
            Some(Sighting { is_stale: false, .. }) => return Judgement::Confirmed,
            Some(_) => format!("that is its value from before this step, which makes it {shown}"),
            None if readings.is_empty() => format!("it gives no plain value, and the recording has {shown}"),
            None if !seen.iter().all(is_comparable) => format!("{shown} cannot be compared with it"),
            None if seen.iter().any(lacks_quotes) => format!("the recording has the string {shown}"),
            None if self.quotes_condition(claim) => {
                format!("it may only quote the line, and the recording has {shown}")
            }
            None if claim.wording == Wording::Cited => {
                return Judgement::Contradicted(format!("the recording has {shown}"));
            }
            None => format!("it may be about another run, and this one has {shown}"),
        })
    }

    /// As `[step 4: n == 0]` does, at `if n == 0:`. It was read as `n = 0`.
    fn quotes_condition(&self, claim: &Claim) -> bool {
        let Subject::Expression(expression) = &claim.subject else { return false };
        let code = prose::spellings(self.recording.program().text(self.recording.span(claim.step)));
        claim.link != "="
            && prose::holds(&code, &prose::spellings(&format!("{expression} {} {}", claim.link, claim.value)))
    }

    /// The subject's values just after the claim's step and just before it, or why there are none.
    async fn sightings(
        &self,
        runner: &impl Runner,
        claim: &Claim,
        runs_left: &mut usize,
    ) -> Result<Vec<Sighting>, String> {
        let (recording, step) = (self.recording, claim.step);
        let some =
            |seen: Vec<Sighting>, lack: &str| if seen.is_empty() { Err(lack.to_owned()) } else { Ok(seen) };
        let expression = match &claim.subject {
            Subject::Result(call) => {
                return some(self.results(call.as_deref(), step), "no such call returns at that step");
            }
            Subject::Expression(expression) => expression,
            Subject::Unreadable => return Err("it gives no plain value".to_owned()),
        };
        let is_truth = matches!(claims::readings(&claim.value)[..], [Literal::Bool(_)]);
        if let Some(outcome) = self.outcome_of(expression, step).filter(|_| is_truth) {
            return Ok(vec![Sighting::of(Literal::Bool(outcome).to_string())]);
        }
        let [after, before] = self.times(step);
        let sighting = |value, time| Sighting {
            value,
            is_stale: time != after && self.replaces_unread(step, expression),
        };
        if let Some(term) = term_of(expression) {
            let value = |time| {
                let place = recording.resolve(&term, recording.step(step).frame, time)?;
                (place.is_whole && !recording.is_definition(place.value, time))
                    .then(|| sighting(recording.repr(place.value, time, LONGEST_COMPARED), time))
            };
            let seen = Vec::from_iter([after, before].into_iter().filter_map(value));
            // A property or a slice is in no recording.
            if !seen.is_empty() || matches!(term, Term::Name(_)) || !claim.wording.is_bracketed() {
                return some(seen, "the recording has no such value at that step");
            }
        }
        let mut seen =
            if expression.ends_with(')') { self.results(Some(expression), step) } else { Vec::new() };
        let mut reason = "the reply has too many expressions to work out".to_owned();
        if seen.is_empty() && *runs_left > 0 {
            *runs_left -= 1;
            for time in [after, before] {
                match self.evaluate(runner, expression, step, time).await {
                    Ok(value) => seen.push(sighting(value, time)),
                    Err(error) => reason = error,
                }
            }
        }
        some(seen, &reason)
    }

    /// Whether a step assigns this very place, and does not read it first.
    fn replaces_unread(&self, step: usize, expression: &str) -> bool {
        let (program, frame) = (self.recording.program(), self.recording.step(step).frame);
        let place = |term: &Term| self.recording.resolve(term, frame, step).map(|resolved| resolved.place);
        let Some((site, own)) =
            self.recording.site_at(step).zip(term_of(expression).as_ref().and_then(place))
        else {
            return false;
        };
        let (site, is_it) = (program.site(site), |term: &Term| place(term).as_ref() == Some(&own));
        site.writes.iter().any(is_it) && !site.reads.iter().any(|read| is_it(&read.term))
    }

    /// Which way a step went, if `expression` is its condition.
    fn outcome_of(&self, expression: &str, step: usize) -> Option<bool> {
        let (program, outcome) = (self.recording.program(), self.recording.outcome(step)?);
        let site = program.site(self.recording.site_at(step)?);
        let header = prose::spellings(program.text(site.span).trim_end_matches(':'));
        let is_it = expression == "condition" || header.get(1..) == Some(&prose::spellings(expression));
        (is_it && matches!(site.kind, SiteKind::If | SiteKind::While)).then_some(outcome)
    }

    /// What the calls that a step makes gave back, and its own call if the step starts or ends that.
    fn results(&self, call: Option<&str>, step: usize) -> Vec<Sighting> {
        let (recording, own) = (self.recording, self.recording.activation(step));
        let is_edge =
            recording.site_at(step).is_none() || own.last == Some(recording.completion(step) as u32);
        let made = recording.calls_of(step).filter(|_| recording.site_at(step).is_some()).take(MOST_CALLS);
        let ends = is_edge
            .then_some(step)
            .into_iter()
            .chain(made)
            .filter_map(|related| recording.activation(related).last);
        let is_return = |&last: &usize| {
            let end = recording.step(last);
            let (program, scope) = (recording.program(), recording.scope_of(end.frame));
            // A generator gives what it yields, and not the None that it ends with.
            let yields = |site| program.site(site).wording.yields;
            end.kind == StepKind::Return
                && scope.kind == ScopeKind::Function
                && !program.sites_in(scope).any(yields)
        };
        ends.map(|last| last as usize)
            .filter(is_return)
            .filter(|&last| {
                call.is_none_or(|call| self.is_call(call, recording.activation(last).first as usize))
            })
            .map(|last| Sighting::of(recording.repr(recording.result(last), last, LONGEST_COMPARED)))
            .collect()
    }

    /// Whether words such as `total([2, 3])` or `total` may mean the call at a step.
    fn is_call(&self, words: &str, step: usize) -> bool {
        let (recording, frame) = (self.recording, self.recording.step(step).frame);
        let (scope, name) = (recording.scope_of(frame), leading_name(words));
        let is_own_name = scope.name.rsplit('.').next() == Some(name);
        let Some((written, "")) = prose::bracketed(&words[name.len()..]) else {
            return name == words && is_own_name;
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

    fn citation(&self, claim: &Claim, judgement: Judgement, step: Option<usize>) -> Citation {
        let plain = claims::readings(&claim.value).first().map(Literal::to_string);
        let value = clip_middle(plain.as_ref().unwrap_or(&claim.value), LONGEST_SHOWN);
        let claim = match &claim.subject {
            Subject::Expression(expression) if term_of(expression).is_some() => {
                format!("{expression} = {value}")
            }
            Subject::Expression(expression) => format!("{expression} is {value}"),
            Subject::Result(Some(call)) => format!("{call} returns {value}"),
            Subject::Result(None) => format!("returns {value}"),
            Subject::Unreadable => value,
        };
        Citation { claim, judgement, entry: self.entry, step }
    }
}

/// A name with plain fields and indexes, which the recording holds without another run.
pub(super) fn term_of(expression: &str) -> Option<Term> {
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
