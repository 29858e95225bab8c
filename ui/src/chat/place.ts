import type { Answer, Card } from "../protocol";

type PlaceKind = "site" | "app" | "screen";

const GRANT_LABELS: Record<PlaceKind, [session: string, always: string]> = {
  site: ["Allow on this site for this session", "Always allow on this site"],
  app: ["Allow in this app for this session", "Always allow in this app"],
  screen: ["Allow screenshots for this session", "Always allow screenshots"],
};

export function placeKind({ onDesktop, place }: Card): PlaceKind {
  if (!onDesktop) return "site";
  return place === "The screen" ? "screen" : "app";
}

/** The ways to say yes that the card accepts. */
export function allowancesOf(card: Card): [answer: Answer, label: string][] {
  const [session, always] = GRANT_LABELS[placeKind(card)];
  const all: [Answer, string][] = [
    ["once", "Allow once"],
    ["session", session],
    ["always", always],
  ];
  return all.filter(([answer]) => card.answers.includes(answer));
}
