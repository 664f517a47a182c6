//! Answers the questions of a person or a coding agent. They get more than a model in a repair does, and each step's place.

use blockwise_analysis::slice::{self, Input, Link, Slice};
use blockwise_analysis::steps;
use blockwise_project::text::{count, leading_name};
use blockwise_recording::StepKind;
use blockwise_recording::program::Term;
use blockwise_running::runner::Runner;

use super::Witness;
use super::citations::term_of;
use crate::reply::mentions;

pub const QUESTIONS: &str = "why; why NAME at step N; history NAME; value EXPRESSION at step N; call at step N; \
    variables at step N; steps; steps from step N; steps at FILE:LINE; output";
const MOST_LINES: usize = 1000;
const MOST_LINKS: usize = 60;
const LONGEST_VALUE: usize = 300;

impl Witness<'_> {
    /// One of [`QUESTIONS`]. The error says why there is no answer.
    pub async fn interview(&self, runner: &impl Runner, question: &str) -> Result<String, String> {
        let question = question.trim().trim_end_matches('?');
        let kind = leading_name(question);
        let rest = question[kind.len()..].trim();
        let mention = mentions::steps(rest).pop().filter(|(mention, _)| mention.end == rest.len());
        let subject = rest[..mention.as_ref().map_or(rest.len(), |(mention, _)| mention.start)].trim_end();
        let subject = if subject == "at" { "" } else { subject.strip_suffix(" at").unwrap_or(subject) };
        let subject = subject.strip_prefix("of ").unwrap_or(subject).trim();
        let step = mention.map(|(_, number)| number - 1);
        let told = || step.and_then(|step| self.refusal(step)).map_or(Ok(()), Err);
        let lines = match (&*kind.to_lowercase(), subject, step) {
            ("why", "", None) => self.why(Slice::from_step(
                self.recording,
                slice::result_step(self.recording).ok_or("nothing ran")?,
            )),
            ("why", "", Some(step)) => told().map(|()| self.why(Slice::from_step(self.recording, step)))?,
            ("why", name, Some(step)) => told().and_then(|()| self.why_value(name, step))?,
            ("history", name, None) if !name.is_empty() => self.whole_history(name)?,
            ("value", expression, Some(step)) if !expression.is_empty() => {
                told()?;
                let value = self.evaluate(runner, expression, step, self.times(step)[0]).await?;
                vec![self.told(step), format!("After it, {expression} = {value}")]
            }
            ("call", "", Some(step)) => told().and_then(|()| self.whole_call(step))?,
            ("variables", "", Some(step)) => told().map(|()| self.variables(step))?,
            ("steps", "" | "from", _) => {
                self.listed(self.steps().filter(|&other| other >= step.unwrap_or(0)))
            }
            ("steps", place, None) => self.steps_at(place.strip_prefix("at ").unwrap_or(place))?,
            ("output", "", None) if self.is_open => vec![self.recording.stdout()],
            ("output", "", None) => {
                Vec::from_iter(self.steps().filter_map(|step| steps::printed_whole(self.recording, step)))
            }
            _ if rest.ends_with("step 0") => return Err("steps count from 1".to_owned()),
            _ => return Err(format!("that is not one of the questions, which are: {QUESTIONS}")),
        };
        Ok(Some(lines.join("\n")).filter(|text| !text.is_empty()).unwrap_or_else(|| "Nothing.".to_owned()))
    }

    fn place(&self, step: usize) -> String {
        let span = self.recording.span(step);
        format!("[step {}] {}:{}", step + 1, self.recording.program().path(span.file), span.line)
    }

    /// A step on one line, with what it did.
    fn told(&self, step: usize) -> String {
        let (recording, code) = (self.recording, steps::code(self.recording, step));
        let printed = steps::printed(recording, step).map(|text| format!("prints {text}"));
        let effects =
            [steps::summary(recording, step)].into_iter().chain(printed).filter(|effect| !effect.is_empty());
        match (recording.step(step).kind, Vec::from_iter(effects).join("   ")) {
            (StepKind::Call, _) => format!("{}  enters {code}", self.place(step)),
            (_, effects) if effects.is_empty() => format!("{}  {code}", self.place(step)),
            (_, effects) if recording.site_at(step).is_none() => format!("{}  {effects}", self.place(step)),
            (_, effects) => format!("{}  {code}  # {effects}", self.place(step)),
        }
    }

    fn listed(&self, mut steps: impl Iterator<Item = usize>) -> Vec<String> {
        let mut lines = Vec::from_iter(steps.by_ref().take(MOST_LINES).map(|step| self.told(step)));
        lines.extend(steps.next().map(|step| format!("... and more, from step {} on", step + 1)));
        lines
    }

    fn steps_at(&self, place: &str) -> Result<Vec<String>, String> {
        let (file, line) = place.rsplit_once([':', ' ']).unwrap_or(("", place));
        let line: u32 = line.parse().map_err(|_| "a place is written as FILE:LINE")?;
        let is_there = |&step: &usize| {
            let span = self.recording.span(step);
            let is_in_file = file == "line" || self.recording.program().path(span.file).ends_with(file);
            span.line == line && is_in_file && self.recording.site_at(step).is_some()
        };
        let lines = self.listed(self.steps().filter(is_there));
        if lines.is_empty() { Err(format!("no statement that starts at {place} was run")) } else { Ok(lines) }
    }

    fn why(&self, slice: Slice<'_>) -> Vec<String> {
        let mut links = slice.filter(|link| self.tells_of(link.step));
        let mut lines = vec!["The steps that it depended on, the latest first:".to_owned()];
        for Link { step, inputs, condition, gaps } in links.by_ref().take(MOST_LINKS) {
            let input = |Input { label, value, origin, .. }: &Input| {
                format!(
                    "{label} = {value}{}",
                    origin.map(|step| format!(" (step {})", step + 1)).unwrap_or_default()
                )
            };
            lines.push(self.told(step));
            lines.extend(
                (!inputs.is_empty())
                    .then(|| format!("    from {}", Vec::from_iter(inputs.iter().map(input)).join(", "))),
            );
            lines.extend(condition.map(|step| format!("    run because of step {}", step + 1)));
            lines.extend((!gaps.is_empty()).then(|| format!("    not followed: {}", gaps.join("; "))));
        }
        lines.extend(
            links.next().map(|link| format!("... and earlier steps. Ask: why at step {}", link.step + 1)),
        );
        lines
    }

    fn why_value(&self, name: &str, step: usize) -> Result<Vec<String>, String> {
        let (recording, time) = (self.recording, self.times(step)[0]);
        let found = recording.resolve(&place_named(name)?, recording.step(step).frame, time);
        let found =
            found.filter(|found| found.is_whole).ok_or(format!("there is no {name} at step {}", step + 1))?;
        let value = Input::of(recording, &found.label, &found.place, found.value, time);
        let heading = format!("{name} = {}", value.value);
        Ok([heading].into_iter().chain(self.why(Slice::from_value(recording, &value))).collect())
    }

    fn whole_history(&self, name: &str) -> Result<Vec<String>, String> {
        let values = self.values_of(&place_named(name)?, self.steps());
        let line = |(step, value): &(usize, String)| {
            let function = &self.recording.scope_of(self.recording.step(*step).frame).name;
            format!("{} in {function}  {name} = {value}", self.place(*step))
        };
        let end = MOST_LINES / 2;
        match values.len().saturating_sub(MOST_LINES) {
            _ if values.is_empty() => Err(format!("the run has no variable called {name}")),
            0 => Ok(values.iter().map(line).collect()),
            left_out => {
                let gap = format!("... {} left out", count(left_out, "value"));
                Ok(values[..end]
                    .iter()
                    .map(line)
                    .chain([gap])
                    .chain(values[end + left_out..].iter().map(line))
                    .collect())
            }
        }
    }

    fn whole_call(&self, step: usize) -> Result<Vec<String>, String> {
        let (recording, call) = (self.recording, self.call_at(step)?);
        let (first, last) = (call.first as usize, call.last.map(|last| last as usize));
        let result = last.and_then(|last| steps::exit_within(recording, last, LONGEST_VALUE));
        let mut lines = vec![format!(
            "{} {}",
            steps::call(recording, first),
            result.as_deref().unwrap_or("never returns")
        )];
        let caller = recording.calling_statement(first).filter(|&caller| self.tells_of(caller));
        lines.extend(
            caller.map(|caller| {
                format!("Called by {}  {}", self.place(caller), steps::code(recording, caller))
            }),
        );
        lines.extend(self.listed(self.steps_of(call)));
        Ok(lines)
    }

    fn variables(&self, step: usize) -> Vec<String> {
        let all = steps::variables_before(self.recording, step).into_iter();
        let lines =
            all.map(|(name, value)| format!("{name} = {}", self.recording.repr(value, step, LONGEST_VALUE)));
        [self.told(step), "Before it:".to_owned()].into_iter().chain(lines).collect()
    }
}

fn place_named(name: &str) -> Result<Term, String> {
    term_of(name).ok_or(format!("{name} is not a place, such as total, self.total or prices['tea']"))
}
