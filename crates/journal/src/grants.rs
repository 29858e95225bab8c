//! Grants that outlast a session.

use crate::{Journal, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredGrant {
    /// `site` or `app`.
    pub kind: String,
    pub place: String,
    /// A tier's name, or `scripts`.
    pub scope: String,
}

impl Journal {
    /// Oldest first.
    pub async fn grants(&self) -> Result<Vec<StoredGrant>> {
        let query = sqlx::query_as("SELECT kind, place, scope FROM grants ORDER BY id");
        let rows: Vec<(String, String, String)> = self.select(query).await?;
        Ok(rows
            .into_iter()
            .map(|(kind, place, scope)| StoredGrant { kind, place, scope })
            .collect())
    }

    pub async fn add_grant(&self, grant: &StoredGrant) -> Result<()> {
        self.change_grant("INSERT OR IGNORE INTO grants (kind, place, scope, created_at) VALUES (?, ?, ?, unixepoch() * 1000)", grant).await
    }

    pub async fn remove_grant(&self, grant: &StoredGrant) -> Result<()> {
        self.change_grant("DELETE FROM grants WHERE kind = ? AND place = ? AND scope = ?", grant)
            .await
    }

    async fn change_grant(&self, statement: &'static str, grant: &StoredGrant) -> Result<()> {
        let query = sqlx::query(statement).bind(&grant.kind).bind(&grant.place).bind(&grant.scope);
        self.execute(query).await.map(drop)
    }
}
