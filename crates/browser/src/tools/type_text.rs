use reins_page::{Act, Done, Edit as How, Report};
use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Common;
use crate::{
    Browser, Fault, Result, TabCall,
    act::{Chooses, Edit, check_edit},
    page::Target,
    step::Step,
};

pub(super) struct Type(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    #[serde(flatten)]
    target: Target,
    text: String,
    #[serde(default)]
    append: bool,
    /// Over the selection; needs no target.
    #[serde(default)]
    at_caret: bool,
    #[serde(default)]
    press_enter: bool,
    /// For a routine, which has nobody to notice that the field holds something else.
    #[serde(default)]
    #[schemars(skip)]
    must_hold: bool,
    #[serde(flatten)]
    common: Common,
}

impl Tool for Type {
    type Args = Args;
    const NAME: &'static str = "browser.type";
    const TITLE: &'static str = "Type into a field";
    const DESCRIPTION: &'static str = "Replaces a field's text. Also sets selects, checkboxes (true), dates, sliders and code editors. Never passwords.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Control;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        let how = match (args.append, args.at_caret) {
            (false, false) => How::Replace,
            (true, false) => How::Append,
            (false, true) => How::Caret,
            (true, true) => {
                refuse!("Give `append` or `atCaret`, not both.");
            }
        };
        let element = match call.locate(&args.target.as_field()).await? {
            Some(element) => element,
            None if args.at_caret => call.focused().await?,
            None => call.require(&args.target).await?,
        };
        check_edit(&element, &args.text)?;
        let act = Act::Edit { how, text: args.text.clone(), enter: args.press_enter };
        let of_enter = element.consequence_of_enter().filter(|_| args.press_enter);
        let consequence = of_enter.or(element.consequence_of_entering(&args.text));
        let step = Step::acting(call, act, &[&element])?
            .with_facts(|facts| facts.carries_text = true)
            .sending(consequence, 1)
            .await?;
        let then = match args {
            Args { press_enter: true, .. } => Then::PressEnter,
            Args { must_hold: true, .. } => Then::Check,
            _ => Then::Report,
        };
        // A routine has a step of its own for choosing.
        let chooses = if args.must_hold { Chooses::None } else { Chooses::Fieldless };
        let edit = Edit { element, text: args.text, how, chooses };
        Ok(step
            .with_screenshot(args.common.screenshot)
            .run(move |call| type_text(call, edit, then)))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Then {
    Report,
    Check,
    PressEnter,
}

pub(super) async fn type_text(call: TabCall, edit: Edit, then: Then) -> Result<Report> {
    let mut cause = call.begin(&edit.element.document)?;
    let field = call.edit(&edit).await?;
    if then != Then::PressEnter {
        cause.typed = true;
        let settled = call.settle(&cause).await;
        let (entered, seen) =
            tokio::join!(call.read_back(field, &edit.text), call.after_action(settled));
        let report = call.tell(vec![Done::Typed(entered.tell())], seen).await?;
        let must_hold = then == Then::Check && entered.tell().held.is_some();
        if entered.dropped(&edit.text) || must_hold && !entered.holds(&edit.text) {
            return Err(entered.objection().after(report.done).seeing(report.seen));
        }
        return Ok(report);
    }

    let entered = call.read_back(field, &edit.text).await;
    let typed = Done::Typed(entered.tell());
    let withheld = |fault: Fault| fault.after([typed.clone(), Done::EnterWithheld]);
    if !entered.holds(&edit.text) {
        return Err(withheld(
            entered.objection().advise("If that will do, use browser_press_key."),
        ));
    }
    // A field that handed the focus on was not on the card, and nor was what Enter does there.
    let consequence = entered.field.consequence_of_enter();
    if consequence.is_some() && consequence != edit.element.consequence_of_enter() {
        let fault = Fault::failed("Enter may do more in this field than the card said.");
        return Err(withheld(fault.advise("Use browser_press_key.")));
    }
    call.check_time().map_err(withheld)?;
    let pressed = call.press_on(&entered.field, &"Enter".parse()?).await;
    pressed.map_err(|fault| fault.after([typed.clone()]))?;
    call.conclude(cause, [typed, Done::PressedEnter]).await
}
