//! What the window shows of MCP servers, language servers, DuckDB and the inbox, and their commands.

use std::path::Path;

use reins_config::{Workplace, servers::words_of_line};
use reins_data::Chart;
use reins_extensions::Added;
use reins_gate::Authoriser;
use reins_host::{Error, Result, off_thread, typed_path};
use reins_protocol::{
    ChartData, ChartSummary, ExtensionCommand, ExtensionsView, NoticeLevel, PendingAction, Reply,
    ToolGroup, ToolView, Update,
};
use reins_runtime::runs::Review;
use reins_session::{Launch, Permissions};

use crate::App;

const PENDING_LISTED: usize = 200;

impl App {
    pub(crate) async fn perform_for_extensions(&self, command: ExtensionCommand) -> Result<Reply> {
        use ExtensionCommand::*;
        let Self { services, .. } = self;
        let extensions = &services.extensions;
        let place = self.workplace();
        let added = |Added { names, notes }| {
            extensions.start_mcp_servers(&place, false);
            Reply::Added { names, notes }
        };
        let words =
            |line: &str| words_of_line(line).ok_or("The command has a quote that is not closed.");
        match command {
            ListTools => return self.list_tools(),
            AddMcpServer { name, target, settings } => {
                return extensions
                    .add_mcp_server(&place, &name, &words(&target)?, &settings, false)
                    .await
                    .map(added);
            }
            ReadMcpServer { name } => {
                let (target, settings) = extensions.read_mcp_server(&place, &name)?;
                return Ok(Reply::McpServer { target, settings });
            }
            EditMcpServer { name, target, settings } => {
                extensions.edit_mcp_server(&place, &name, &words(&target)?, &settings).await?;
                extensions.start_mcp_servers(&place, false);
            }
            ImportMcpServers { text } => {
                return extensions.import_mcp_servers(&place, &text).await.map(added);
            }
            RemoveMcpServer { name } => extensions.remove_mcp_server(&place, &name).await?,
            SetMcpServer { name, enabled } => {
                extensions.enable_mcp_server(&place, &name, enabled)?;
                extensions.start_mcp_servers(&place, false);
            }
            RestartMcpServer { name } => extensions.mcp_server(&place, &name)?.restart(),
            SignIn { name } => {
                extensions.mcp_server(&place, &name)?;
                let extensions = extensions.clone();
                // The view carries its page and its failure.
                tokio::spawn(async move { extensions.sign_in(&place, &name, |_| ()).await });
            }
            SignOut { name } => extensions.sign_out(&place, &name).await?,
            TrustWorkspace { digest } => {
                extensions.trust.give(&place, &digest)?;
                extensions.start_mcp_servers(&place, false);
            }
            DistrustWorkspace => extensions.trust.withdraw(&place)?,
            InstallLanguageServer { name } => {
                let feed = self.shown.feed();
                let tell = move |text: &str| feed.notice(NoticeLevel::Info, text);
                extensions.install_language_server(&name, place, tell)?
            }
            SetLanguageServer { name, enabled } => {
                extensions.enable_language_server(&place, &name, enabled)?
            }
            CancelLanguageInstall => extensions.lsp_install.cancel(),
            InstallDuckdb => extensions.install_duckdb()?,
            CancelDuckdbInstall => extensions.duckdb_install.cancel(),
            ReviewPending { id } => self.review_pending(&id).await?,
            DismissPending { id } => services.journal.dismiss_pending(&id).await?,
            GetChart { id } => {
                let Chart { sql, x, labels, series, .. } = self.chart(&id)?;
                return Ok(Reply::Chart { chart: ChartData { sql, x, labels, series } });
            }
            ExportChart { id, path } => {
                let chart = self.chart(&id)?;
                let file = typed_path(&path)?;
                let written =
                    off_thread(move || std::fs::write(file, reins_data::to_csv(&chart))).await?;
                written.map_err(|error| format!("Cannot write {path}: {error}."))?
            }
            StopChart { id } => {
                let session = self.supervisor.session(&self.shown.feed().id)?;
                session.toolbox.data.stop_live(id.as_deref())?
            }
        }
        Ok(Reply::Done)
    }

    /// Ends the servers that may no longer run, draws live charts again, and says how things stand.
    pub(crate) async fn follow_extensions(&self) -> Vec<Update> {
        let place = self.workplace();
        let sessions = self.supervisor.sessions();
        let extensions = &self.services.extensions;
        let places: Vec<_> =
            sessions.iter().map(|session| &session.permissions.workplace).chain([&place]).collect();
        extensions
            .keep_only(&places.iter().map(|place| place.workspace.root()).collect::<Vec<&Path>>());
        for session in &sessions {
            extensions.mcp_servers(&session.permissions.workplace);
            session.toolbox.languages.follow_settings();
        }
        let shown = self.shown.session();
        if let Some(session) = shown.clone()
            && session.toolbox.data.with_charts(|charts| charts.iter().any(|chart| chart.live))
        {
            let changed = self.services.changed.clone();
            tokio::spawn(async move {
                session.toolbox.follow_live_charts().await.then(|| changed.notify_one())
            });
        }
        let charts = Update::Charts {
            session_id: self.shown.feed().id.clone(),
            charts: self.with_charts(|charts| charts.iter().map(summary).collect()),
        };
        let Ok(config) = place.config.current() else { return vec![charts] };
        let pending = self.services.journal.pending().await;
        let pending =
            pending.inspect_err(|error| tracing::warn!(%error, "the inbox is unreadable"));
        let pending =
            pending.into_iter().flatten().take(PENDING_LISTED).map(|pending| PendingAction {
                id: pending.id,
                title: pending.call.title,
                tier: pending.call.tier.unwrap_or_default(),
                arguments: format!("{:#}", pending.call.arguments),
                session_id: pending.session_id,
                session_title: pending.session_title,
                created_at: pending.created_at,
            });
        let languages = shown.as_ref().map(|session| &*session.toolbox.languages);
        let view = ExtensionsView {
            mcp: extensions.mcp_view(&place, &config),
            lsp: extensions.lsp_view(&place, &config, languages),
            lsp_install: extensions.lsp_install.view(),
            duckdb: extensions.has_duckdb().then(|| reins_data::install::VERSION.into()),
            duckdb_install: extensions.duckdb_install.view(),
            trust: extensions.trust.view(&place, &config),
            pending: pending.collect(),
        };
        vec![Update::Extensions { extensions: Box::new(view) }, charts]
    }

    fn list_tools(&self) -> Result<Reply> {
        let place = self.workplace();
        let extensions = &self.services.extensions;
        extensions.start_mcp_servers(&place, false);
        let session = self
            .shown
            .session()
            .unwrap_or_else(|| self.supervisor.sample_session(Launch::attended()));
        let mut groups: Vec<ToolGroup> = Vec::new();
        for spec in session.gate.catalog().own_specs() {
            let name = if spec.name.contains('.') { spec.family() } else { reins_agent::FAMILY };
            let at = groups.iter().position(|group| group.name == name).unwrap_or(groups.len());
            if at == groups.len() {
                let untrusted =
                    extensions.language_servers(&place).err().filter(|_| name == reins_lsp::FAMILY);
                let problem = session.permissions.switched_off(name).or(untrusted).map(|text| {
                    text.replace("The user can", "You can").replace("the user trusts", "you trust")
                });
                let kind = "Built in".into();
                groups.push(ToolGroup { name: name.into(), kind, problem, tools: Vec::new() });
            }
            let (name, description) = (spec.name.clone(), spec.description.clone());
            groups[at].tools.push(ToolView { name, description, tier: None, raised_by: None });
        }
        groups.extend(extensions.mcp_groups(&place)?.into_iter().map(|(_, group)| group));
        Ok(Reply::Tools { groups })
    }

    async fn review_pending(&self, id: &str) -> Result<()> {
        let pending =
            self.services.journal.pending().await?.into_iter().find(|pending| pending.id == id);
        let pending = pending.ok_or(reins_journal::JournalError::NotPending)?;
        let place = Workplace::open(&self.services.home, pending.workspace.as_ref())?;
        let permissions = Permissions::new(&self.services, Launch::attended(), place);
        let title =
            format!("Pending action: {}, from “{}”", pending.call.title, pending.session_title);
        let session = self.supervisor.start_run(permissions, title, Review(pending)).await?;
        self.shown.switch_to(&session).await;
        Ok(())
    }

    fn with_charts<T>(&self, look: impl FnOnce(&[Chart]) -> T) -> T {
        match self.shown.session() {
            Some(session) => session.toolbox.data.with_charts(look),
            None => look(&reins_data::charts_in(
                &self.services.journal.folder_of(&self.shown.feed().id),
            )),
        }
    }

    fn chart(&self, id: &str) -> Result<Chart> {
        self.with_charts(|charts| charts.iter().find(|chart| chart.id == id).cloned())
            .ok_or_else(|| Error::new(format!("This session has no chart {id}.")))
    }
}

fn summary(chart: &Chart) -> ChartSummary {
    ChartSummary {
        id: chart.id.clone(),
        title: chart.title.clone(),
        kind: chart.kind,
        live: chart.live,
        revision: chart.revision,
        error: chart.error.clone(),
    }
}
