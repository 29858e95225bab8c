//! What each of the window's commands does.

use reins_host::{Error, Result, off_thread};
use reins_protocol::{self as protocol, Command, ExtensionCommand, Reply, ScheduleCommand};
use reins_session::check_attachments;

use crate::{App, browser::profile_named, model, settings};

impl App {
    pub async fn dispatch(&self, command: Command) -> Result<Reply> {
        let is_polling = matches!(
            command,
            Command::LookAtTab { .. }
                | Command::ListArtifacts
                | Command::SearchSessions { .. }
                | Command::SaveDraft { .. }
        );
        let reply = match self.desktop.may_be_own_input() && !only_restrains(&command) {
            true => Err(Error::new(
                "Reins was using the keyboard or mouse just then, so this was ignored. Do it again.",
            )),
            false => self.perform(command).await,
        };
        if !is_polling {
            self.refresh().await;
        }
        reply
    }

    async fn perform(&self, command: Command) -> Result<Reply> {
        let place = self.workplace();
        let config = &place.config;
        let session = |id: &str| self.supervisor.session(id);
        match command {
            Command::NewSession => self.shown.open_new().await,
            Command::OpenSession { session_id } => self.shown.open(&session_id).await?,
            Command::ShowEarlier { session_id } => self.show_earlier(&session_id).await?,
            Command::SearchSessions { query } => {
                return Ok(Reply::Found { hits: self.supervisor.search_sessions(&query).await? });
            }
            Command::RenameSession { session_id, title } => {
                self.supervisor.rename_session(&session_id, &title).await?
            }
            Command::Undo { session_id, scope, overwrite } => {
                let overwrites = move |path: &str| overwrite.iter().any(|named| named == path);
                return Ok(Reply::Undone(session(&session_id)?.undo(scope, overwrites).await?));
            }
            Command::RevealChange { session_id, change } => {
                self.show_change(&session_id, change, reins_host::reveal).await?
            }
            Command::OpenChange { session_id, change } => {
                self.show_change(&session_id, change, reins_host::open_file).await?
            }
            Command::SaveBack { session_id, change, overwrite } => {
                let saved = self
                    .supervisor
                    .session_or_subagent(&session_id)?
                    .save_back(change, overwrite)
                    .await?;
                return Ok(Reply::SavedBack { changed_since: !saved });
            }
            Command::ExportSession { session_id, format, path } => {
                self.export(&session_id, format, &path).await?
            }
            Command::DeleteSession { session_id } => {
                self.shown.leave(&session_id, self.supervisor.delete_session(&session_id)).await?
            }
            Command::SetWorkspace { path } => self.set_workspace(&path).await?,
            Command::CheckAttachments { paths } => {
                return Ok(Reply::Attachments {
                    files: off_thread(move || check_attachments(&place.workspace, &paths))
                        .await??,
                });
            }
            Command::ListDrafts => return self.list_drafts().await,
            Command::SaveDraft { draft } => self.save_draft(draft).await?,
            Command::Send { session_id, text, attachments } => {
                session(&session_id)?.send(&text, attachments).await?
            }
            Command::Stop { session_id } => {
                self.supervisor.session_or_subagent(&session_id)?.stop()
            }
            Command::Continue { session_id } => {
                self.supervisor.resume(&session(&session_id)?, &session_id).await?
            }
            Command::Spawn { session_id, goal } => {
                session(&session_id)?.spawn_for_user(goal).await?
            }
            Command::WatchSubagent { subagent_id } => self.watch_subagent(subagent_id).await,
            Command::SetSubagentSetting { setting } => {
                settings::set_subagent_setting(config, setting)?
            }
            Command::ResumeRun { session_id } => self.resume_run(&session_id).await?,
            Command::DiscardRun { session_id } => self.discard_run(&session_id).await?,
            Command::Answer { session_id, card_id, answer, acting, note } => self
                .supervisor
                .session_or_subagent(&session_id)?
                .toolbox
                .approvals
                .answer(&card_id, answer, acting, note)?,
            Command::SetMode { session_id, mode } => session(&session_id)?.set_mode(mode).await?,
            Command::SetSessionAuto { session_id, on, confirmed } => {
                session(&session_id)?.set_session_auto(on, confirmed)?
            }
            Command::SetBrowser { enabled, mode } => self.set_browser(enabled, mode)?,
            Command::SetCdpAddress { address } => self.set_cdp_address(&address).await?,
            Command::TestBrowser { mode } => return self.test_browser(mode).await,
            Command::HandBack { session_id, question_id } => {
                session(&session_id)?.toolbox.approvals.hand_back(&question_id)?
            }
            Command::LookAtTab { session_id } => return self.look_at_tab(&session_id),
            Command::ShowTab { session_id } => session(&session_id)?.toolbox.browser.show_tab()?,
            Command::LetGoOfBrowser { session_id } => {
                session(&session_id)?.let_go_of_browser().await
            }
            Command::SignIn { profile, address } => {
                let never = std::future::pending();
                self.supervisor.sign_in(profile_named(&profile)?, &address, never).await?;
            }
            Command::ForgetProfile { name } => {
                self.supervisor.forget_profile(&profile_named(&name)?).await?
            }
            Command::TakeBack => self.supervisor.take_back()?,
            Command::Resume => self.supervisor.lift_hold()?,
            Command::SetComputer { enabled } => self.set_computer(enabled).await?,
            Command::SetShortcut { shortcut } => self.set_shortcut(&shortcut).await?,
            Command::ProveShortcut => self.prove_shortcut().await?,
            Command::TestDesktop { ability } => return self.test_desktop(ability).await,
            Command::RequestPermission { ability } => self.request_permission(ability).await?,
            Command::BlockApp { app } => settings::set_app_blocked(config, &app, true)?,
            Command::UnblockApp { app } => settings::set_app_blocked(config, &app, false)?,
            Command::ListApps => return self.list_apps().await,
            Command::ListArtifacts => return self.artifacts().list().await,
            Command::PreviewArtifact { path } => {
                let artifacts = self.artifacts();
                return reins_host::off_thread(move || artifacts.preview(&path)).await?;
            }
            Command::OpenArtifact { path } => reins_host::open_file(&self.artifacts().file(&path)?)
                .map_err(|error| format!("No program could open it: {error}."))?,
            Command::RevealArtifact { path } => reins_host::reveal(&self.artifacts().file(&path)?)
                .map_err(|error| format!("No file manager could be opened: {error}."))?,
            Command::DeleteArtifacts { paths } => self.artifacts().delete(&paths).await?,
            Command::SetArtifactCleanUp { days } => self.set_artifact_clean_up(days).await?,
            Command::RevokeGrant { grant_id } => self.revoke_grant(&grant_id).await?,
            Command::BlockSite { site } => settings::set_blocked(config, &site, true)?,
            Command::UnblockSite { site } => settings::set_blocked(config, &site, false)?,
            Command::AllowHost { host } => settings::set_allowed(config, &host, true)?,
            Command::DisallowHost { host } => settings::set_allowed(config, &host, false)?,
            Command::TestModel { setup } => return self.test_model(&setup).await,
            Command::CancelModelTest => drop(self.end_model_test()),
            Command::FindKey { setup } => {
                return Ok(Reply::Key {
                    is_stored: model::address_of(&setup).has_stored_key().await,
                });
            }
            Command::RemoveKey { setup } => model::address_of(&setup).remove_key().await?,
            Command::ListModels { setup } => return model::list_models(&setup).await,
            Command::SaveModel { setup } => self.save_model(&setup).await?,
            Command::SwitchModel { session_id, model } => {
                session(&session_id)?.switch_model(model.as_deref()).await?
            }
            Command::SetUpLocalModel { source } => self.set_up_local_model(&source)?,
            Command::CancelLocalSetUp => self.services.local_models.set_up.cancel(),
            Command::DeleteLocalModel { source } => {
                self.services
                    .local_models
                    .delete(&source, self.local_model_in_use().as_deref())
                    .await?
            }
            Command::Extension { command } => return self.perform_for_extensions(command).await,
            Command::Routine { command } => return self.perform_for_routines(command).await,
            Command::Schedule { command } => return self.perform_for_schedules(command).await,
            Command::SetPreference { key, value } => config.set_preference(&key, &value)?,
            Command::ReadConfig => {
                return Ok(Reply::Config { text: reins_config::text::read(config.user_file())? });
            }
            Command::SaveConfig { before, text } => config.replace(&before, &text)?,
            Command::ReloadConfig => drop(config.current()?),
        }
        Ok(Reply::Done)
    }
}

/// What may be taken even if Reins's own input could have sent it. A new command is not, until it is listed.
fn only_restrains(command: &Command) -> bool {
    matches!(
        command,
        Command::TakeBack
            | Command::Stop { .. }
            | Command::Answer { answer: protocol::Answer::Deny, note: None, .. }
            | Command::SetSessionAuto { on: false, .. }
            | Command::SetMode { mode: protocol::Mode::PlanOnly, .. }
            | Command::SetComputer { enabled: false }
            | Command::SetBrowser { enabled: false, .. }
            | Command::BlockApp { .. }
            | Command::BlockSite { .. }
            | Command::RevokeGrant { .. }
            | Command::LetGoOfBrowser { .. }
            | Command::NewSession
            | Command::OpenSession { .. }
            | Command::LookAtTab { .. }
            | Command::ListArtifacts
            | Command::WatchSubagent { .. }
            | Command::ShowEarlier { .. }
            | Command::SearchSessions { .. }
            | Command::ListApps
            | Command::ListDrafts
            | Command::SaveDraft { .. }
            | Command::Schedule {
                command: ScheduleCommand::Pause { .. }
                    | ScheduleCommand::Revoke { .. }
                    | ScheduleCommand::GetHistory { .. }
                    | ScheduleCommand::Switch { on: false }
            }
            | Command::Extension {
                command: ExtensionCommand::GetChart { .. }
                    | ExtensionCommand::DistrustWorkspace
                    | ExtensionCommand::SetMcpServer { enabled: false, .. }
            }
    )
}
