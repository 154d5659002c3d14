//! Takes a tool's `confirm` to the client's user.
//!
//! Up to revision 2025-11-25 the server sends a request of its own. From 2026-07-28 on it answers the call with the
//! question, and the client calls again with the answer. The tool waits meanwhile, so it never runs twice.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult, ProtocolVersion,
    ServerRequest,
};
use rmcp::service::{RequestContext, RoleServer};

use super::call::{Call, Question};
use crate::base::limits::ANSWER_TIME;

/// The name of the one question in a result.
const QUESTION: &str = "confirm";

pub enum WayToAsk {
    None,
    Request,
    Result,
}

impl WayToAsk {
    pub fn of(context: &RequestContext<RoleServer>) -> Self {
        let elicitation = context
            .client_capabilities()
            .and_then(|client| client.elicitation);
        // A client that names no mode has forms.
        if !elicitation.is_some_and(|modes| modes.form.is_some() || modes.url.is_none()) {
            return Self::None;
        }

        match context.protocol_version() {
            Some(version) if version.as_str() >= ProtocolVersion::V_2026_07_28.as_str() => {
                Self::Result
            }
            _ => Self::Request,
        }
    }
}

pub async fn ask_by_request(question: &Question, context: &RequestContext<RoleServer>) -> bool {
    let request = context
        .peer
        .send_request(ServerRequest::ElicitRequest(form(question)));

    match tokio::time::timeout(ANSWER_TIME, request).await {
        Ok(Ok(ClientResult::ElicitResult(answer))) => is_yes(&answer),
        _ => false,
    }
}

/// The calls that wait for their client to call again.
#[derive(Default)]
pub struct WaitingCalls(Mutex<Waiting>);

#[derive(Default)]
struct Waiting {
    by_state: BTreeMap<String, WaitingCall>,
    count: u64,
}

struct WaitingCall {
    tool: String,
    call: Call,
    question: Question,
    since: Instant,
}

impl WaitingCalls {
    pub fn ask_by_result(&self, tool: &str, call: Call, question: Question) -> InputRequiredResult {
        let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        waiting
            .by_state
            .retain(|_, old| old.since.elapsed() < ANSWER_TIME);
        waiting.count += 1;

        // A server that was started again must not take an old answer for a new question.
        let state = format!("{}-{}", std::process::id(), waiting.count);
        let requests = [(
            QUESTION.to_owned(),
            InputRequest::Elicitation(form(&question)),
        )];
        let call = WaitingCall {
            tool: tool.to_owned(),
            call,
            question,
            since: Instant::now(),
        };
        waiting.by_state.insert(state.clone(), call);
        InputRequiredResult::new(Some(requests.into()), Some(state))
    }

    /// Gives the answer in `request` to the call that waits for it.
    pub fn resume(&self, state: &str, request: &CallToolRequestParams) -> Option<Call> {
        let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let WaitingCall {
            tool,
            call,
            question,
            ..
        } = waiting.by_state.remove(state)?;
        if tool != request.name {
            return None;
        }

        let answer = request
            .input_responses
            .as_ref()
            .and_then(|answers| answers.get(QUESTION));
        let answer = answer.and_then(|answer| serde_json::from_value(answer.clone()).ok());
        question.answer(answer.as_ref().is_some_and(is_yes));
        Some(call)
    }
}

/// A form without fields, which the user accepts or declines.
fn form(question: &Question) -> ElicitRequest {
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: question.message.clone(),
        requested_schema: ElicitationSchema::new(Default::default()),
    })
}

fn is_yes(answer: &ElicitResult) -> bool {
    answer.action == ElicitationAction::Accept
}
