//! The answer to each request.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    GetPromptResult, GetSkillRequestParams, GetSkillResult, Implementation, ListPromptsResult,
    ListResourcesResult, ListSkillsResult, ListToolsResult, PaginatedRequestParams, Prompt,
    PromptMessage, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Role,
    ServerCapabilities, ServerConfig, Skill,
};
use rmcp::service::{RequestContext, RoleServer};
use rmcp::{ErrorData, ServerHandler};
use tokio::sync::Semaphore;

use super::call::{Call, Event, failure};
use super::catalog::{Catalog, uri_of};
use super::confirm::{self, WaitingCalls, WayToAsk};
use crate::base::limits::CALLS_AT_ONCE;
use crate::findings::quoted;
use crate::running::CallOptions;
use crate::tree::SKILL_FILE;

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Answer<T> = Result<T, ErrorData>;

pub struct Server {
    catalog: Catalog,
    options: CallOptions,
    free_processes: Arc<Semaphore>,
    waiting: WaitingCalls,
}

impl Server {
    pub fn new(catalog: Catalog, options: CallOptions) -> Self {
        Self {
            catalog,
            options,
            free_processes: Arc::new(Semaphore::new(CALLS_AT_ONCE)),
            waiting: WaitingCalls::default(),
        }
    }

    /// Most clients show prompts only to their user, so the model learns of the skills here.
    fn instructions(&self) -> String {
        let mut text = "Before you use one of these skills, read its resource.\n".to_owned();
        for (name, skill) in &self.catalog.skills {
            let description = skill
                .description
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ");
            text += &format!("\n- {}: {description}", uri_of(name, SKILL_FILE));
        }
        text
    }

    fn extension_entries(&self) -> impl Iterator<Item = &Skill> {
        self.catalog
            .skills
            .values()
            .filter_map(|skill| skill.entry.as_ref())
    }

    async fn start_or_resume(&self, request: &CallToolRequestParams) -> Answer<Call> {
        if let Some(state) = &request.request_state {
            let call = self.waiting.resume(state, request);
            return call.ok_or_else(|| {
                invalid("The call no longer waits for this answer. Call the tool again.")
            });
        }

        let Some(tool) = self.catalog.tools.get(&*request.name) else {
            return Err(invalid(&format!(
                "There is no tool {}.",
                quoted(&request.name)
            )));
        };
        let input = request.arguments.clone().unwrap_or_default();
        let permit = self.free_processes.clone().acquire_owned().await;
        let permit = permit.expect("the semaphore is never closed");
        Ok(Call::start(
            tool.clone(),
            input.into(),
            self.options.clone(),
            permit,
        ))
    }

    async fn answer_call(
        &self,
        request: &CallToolRequestParams,
        context: &Context,
    ) -> Answer<CallToolResponse> {
        let mut call = self.start_or_resume(request).await?;

        loop {
            let question = match call.next().await {
                Event::Ended(result) => return Ok(result.into()),
                Event::Asked(question) => question,
            };

            match WayToAsk::of(context) {
                WayToAsk::None => question.answer(false),
                WayToAsk::Request => {
                    let is_yes = confirm::ask_by_request(&question, context).await;
                    question.answer(is_yes);
                }
                WayToAsk::Result => {
                    return Ok(self
                        .waiting
                        .ask_by_result(&request.name, call, question)
                        .into());
                }
            }
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_resources()
            .enable_tools()
            .enable_skills()
            .build();

        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("skill-lint", crate::VERSION))
            .with_instructions(self.instructions())
    }

    async fn list_tools(&self, _: Page, _: Context) -> Answer<ListToolsResult> {
        let tools = self.catalog.tools.values().map(|tool| tool.listing.clone());
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        let answer = context
            .ct
            .run_until_cancelled(self.answer_call(&request, &context))
            .await;
        answer.unwrap_or_else(|| Ok(failure("The call was cancelled.").into()))
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Answer<ListPromptsResult> {
        let skills = self.catalog.skills.iter();
        let prompts = skills.map(|(name, skill)| Prompt::new(name, Some(&skill.description), None));
        Ok(ListPromptsResult::with_all_items(prompts.collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Answer<GetPromptResponse> {
        let Some(skill) = self.catalog.skills.get(&request.name) else {
            return Err(invalid(&format!(
                "There is no prompt {}.",
                quoted(&request.name)
            )));
        };

        let message = PromptMessage::new_text(Role::User, &skill.instructions);
        Ok(GetPromptResult::new(vec![message])
            .with_description(&skill.description)
            .into())
    }

    async fn list_resources(&self, _: Page, _: Context) -> Answer<ListResourcesResult> {
        Ok(ListResourcesResult::with_all_items(
            self.catalog.resources(),
        ))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Answer<ReadResourceResponse> {
        let Some(contents) = self.catalog.read(&request.uri) else {
            let message = format!("There is no resource {}.", quoted(&request.uri));
            return Err(ErrorData::resource_not_found(message, None));
        };
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    async fn list_skills(&self, _: Page, _: Context) -> Answer<ListSkillsResult> {
        Ok(ListSkillsResult::with_all_items(
            self.extension_entries().cloned().collect(),
        ))
    }

    async fn get_skill(
        &self,
        request: GetSkillRequestParams,
        _: Context,
    ) -> Answer<GetSkillResult> {
        match self
            .extension_entries()
            .find(|entry| entry.uri == request.uri)
        {
            Some(entry) => Ok(GetSkillResult::new(entry.clone())),
            None => Err(invalid(&format!(
                "There is no skill {}.",
                quoted(&request.uri)
            ))),
        }
    }
}

fn invalid(message: &str) -> ErrorData {
    ErrorData::invalid_params(message.to_owned(), None)
}
