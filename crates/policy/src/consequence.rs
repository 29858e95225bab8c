/// What a control does that a grant for its site should not cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Consequence {
    Pays,
    Deletes,
    Sends,
    Publishes,
}

/// Phrases match whole words. A missed phrase skips a card, and a false match only costs one.
const PHRASES: [(Consequence, &str); 4] = [
    (
        Consequence::Pays,
        "pay|buy|purchase|checkout|check out|place order|place your order|order now|\
        confirm order|complete order|submit order|confirm payment|submit payment|make payment|\
        make a payment|send money|donate|transfer|withdraw|book now|confirm booking|subscribe|\
        upgrade|place bid|kaufen|bezahlen|zahlen|bestellen|überweisen|payer|acheter|commander|\
        pagar|comprar|paga|acquista|betalen|оплатить|купить|支付|付款|购买|購入|支払|결제|구매",
    ),
    (
        Consequence::Deletes,
        "delete|remove|erase|destroy|discard|trash|wipe|purge|close account|\
        deactivate|terminate|löschen|entfernen|supprimer|effacer|eliminar|borrar|excluir|elimina|\
        verwijderen|удалить|删除|刪除|削除|삭제",
    ),
    (
        Consequence::Sends,
        "send|resend|reply|invite|senden|absenden|antworten|envoyer|répondre|enviar|\
        responder|invia|verzenden|отправить|发送|送信|보내기|전송",
    ),
    (
        Consequence::Publishes,
        "publish|post|repost|tweet|retweet|share|comment|deploy|go live|\
        veröffentlichen|posten|teilen|publier|partager|publicar|compartir|pubblica|опубликовать|\
        发布|投稿|公開|게시",
    ),
];

impl Consequence {
    /// The gravest thing that a control of this name says it does.
    pub fn named_by(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let words: Vec<&str> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let spaced = format!(" {} ", words.join(" "));
        let says = |phrase: &str| {
            let written_without_spaces = phrase.chars().any(|c| c >= '\u{2e80}');
            if written_without_spaces {
                spaced.contains(phrase)
            } else {
                spaced.contains(&format!(" {phrase} "))
            }
        };
        PHRASES.iter().find(|(_, phrases)| phrases.split('|').any(says)).map(|(kind, _)| *kind)
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Pays => "pay",
            Self::Deletes => "delete",
            Self::Sends => "send",
            Self::Publishes => "publish",
        }
    }
}
