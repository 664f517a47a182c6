//! A cached function gives its answer with no steps. It is that of an earlier call with the same arguments.

use blockwise_recording::program::{Callee, ScopeId};
use blockwise_recording::{Recording, StepKind};

/// Each cached function, by its name.
pub(super) fn cached_functions(recording: &Recording) -> Vec<(&str, ScopeId)> {
    let cached = (0..).zip(&recording.program().scopes).filter(|(_, scope)| scope.is_cached);
    cached.map(|(id, scope)| (scope.own_name(), id)).collect()
}

/// The call that worked out what this one of a statement's gave. None if its arguments cannot be told.
pub(super) fn first_call(
    recording: &Recording,
    statement: usize,
    callee: &Callee,
    function: ScopeId,
) -> Option<usize> {
    let (frame, end) = (recording.step(statement).frame, recording.completion(statement));
    let arguments: Vec<_> =
        callee.arguments.iter().map(|term| recording.key(term, frame, statement)).collect::<Option<_>>()?;
    let parameters = &recording.program().scope(function).parameters;
    let given = parameters.iter().skip(usize::from(parameters.first().is_some_and(|first| first == "self")));
    let calls = recording.activations().iter().map(|call| (call.first as usize, call.frame));
    let mut calls = calls.take_while(|&(first, _)| first < end).filter(|&(first, frame)| {
        recording.scope_id(frame) == function
            && recording.step(first).kind == StepKind::Call
            && given.clone().zip(&arguments).all(|(name, key)| {
                recording.is_key(key, recording.value_of(frame, name, first + 1), first + 1)
            })
    });
    calls.next().map(|(first, _)| first)
}
