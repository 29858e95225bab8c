<script lang="ts">
  import AppWindow from "@lucide/svelte/icons/app-window";
  import EyeOff from "@lucide/svelte/icons/eye-off";
  import Unplug from "@lucide/svelte/icons/unplug";
  import { untrack } from "svelte";
  import CopyAddress from "../browser/CopyAddress.svelte";
  import Failure from "../common/Failure.svelte";
  import Placeholder from "../common/Placeholder.svelte";
  import Spinner from "../common/Spinner.svelte";
  import type { BrowserMode, BrowserView, SessionView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import DrivenTab from "./DrivenTab.svelte";
  import { Feed } from "./feed.svelte";

  interface Props {
    session: SessionView;
    browser: BrowserView;
    watched: boolean;
  }

  let { session, browser, watched }: Props = $props();
  const feed = new Feed();
  const watchedId = $derived(watched && !session.readOnly ? session.id : null);
  const hasTab = $derived(Boolean(feed.tab));
  let released: BrowserMode | null = $state(null);

  $effect(() => {
    const sessionId = watchedId;
    if (sessionId !== null) return untrack(() => feed.watch(sessionId));
  });

  $effect(() => {
    if (hasTab) released = null;
  });

  function onreleased(mode: BrowserMode): void {
    released = mode;
    void shell.focusPanel();
  }
</script>

<div class="stack live">
  {#if session.readOnly}
    <Placeholder icon={EyeOff} title="No live view here">
      Another Reins process has this session open, and its browser too.
    </Placeholder>
  {:else}
    <Failure message={feed.error} />
    {#if feed.tab}
      <DrivenTab
        sessionId={session.id}
        tab={feed.tab}
        frame={feed.frame}
        behind={feed.behind}
        {onreleased}
      />
    {:else if feed.error !== null}
      <Placeholder icon={Unplug} title="The tab cannot be seen">Reins keeps trying.</Placeholder>
    {:else if feed.tab === undefined}
      <Placeholder icon={Spinner} title="Looking for the tab…" />
    {:else if released === "chrome"}
      <Placeholder icon={Unplug} title="Reins let go of {browser.chrome.name}">
        To turn remote debugging off again, untick it at this address.
        <div class="address"><CopyAddress address={browser.chrome.settingsAddress} /></div>
      </Placeholder>
    {:else if !browser.enabled}
      <Placeholder icon={AppWindow} title="The browser is off">
        Turn it on, and the tab that Reins drives appears here.
        <button class="button" aria-haspopup="dialog" onclick={() => shell.open("browser")}>
          Set up the browser
        </button>
      </Placeholder>
    {:else}
      <Placeholder icon={AppWindow} title="No tab is open">
        When Reins opens a page in this session, you can watch it here.
      </Placeholder>
    {/if}
  {/if}
</div>

<style>
  .live {
    flex: 1 0 auto;
    gap: 12px;
    padding: 16px;
  }

  .button {
    margin-top: 8px;
  }

  .address :global(.inline) {
    justify-content: center;
  }
</style>
