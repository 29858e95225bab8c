<script lang="ts">
  import type { GrantView, SettingsView } from "../protocol";
  import ApprovedSchedules from "../schedules/ApprovedSchedules.svelte";
  import BlockedApps from "./BlockedApps.svelte";
  import EntryList from "./EntryList.svelte";

  let { settings, shown }: { settings: SettingsView; shown: boolean } = $props();

  function spanOf({ always, otherSession }: GrantView): string {
    if (always) return "Always";
    return otherSession === null ? "This session" : `The running session “${otherSession}”`;
  }
</script>

<div class="stack">
  <EntryList
    title="Grants"
    explanation="What Reins may do without asking again."
    whenEmpty="No grants. Allowing a site or app on an approval card adds one."
    removeLabel="Revoke"
    entries={settings.grants.map((grant) => ({
      key: grant.id,
      name: grant.place,
      description: `${grant.allows} · ${spanOf(grant)}`,
      remove: { type: "revokeGrant", grantId: grant.id },
    }))}
  />
  <ApprovedSchedules />
  <EntryList
    title="Blocked sites"
    explanation="Refused in every mode, subdomains included."
    whenEmpty="No sites are blocked."
    removeLabel="Remove"
    entries={[...new Set(settings.blockedSites)].map((site) => ({
      key: site,
      name: site,
      description: settings.siteSpellings[site],
      remove: { type: "unblockSite", site },
    }))}
    adding={{
      label: "Site to block",
      example: "bank.example",
      button: "Block site",
      command: (site) => ({ type: "blockSite", site }),
    }}
  />
  <BlockedApps blocked={settings.blockedApps} {shown} />
  <EntryList
    title="Allowed private hosts"
    explanation="Addresses on this machine or your own network are refused unless listed here."
    whenEmpty="No private hosts are allowed."
    removeLabel="Remove"
    entries={[...new Set(settings.allowedHosts)].map((host) => ({
      key: host,
      name: host,
      remove: { type: "disallowHost", host },
    }))}
    adding={{
      label: "Host to allow",
      example: "localhost",
      button: "Allow host",
      command: (host) => ({ type: "allowHost", host }),
    }}
  />
</div>

<style>
  .stack {
    gap: 22px;
  }
</style>
