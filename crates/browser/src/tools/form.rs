use std::collections::HashSet;

use futures_util::future::{join_all, try_join_all};
use reins_page::{Act, Click, Done, Edit as How, Node, Observation, Report};
use reins_policy::{Consequence, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Common,
    type_text::{Then, type_text},
};
use crate::{
    Browser, Fault, Result, TabCall,
    act::{Chooses, Edit, Entered, check_edit},
    page::{Element, Outline, Target},
    step::Step,
};

pub(super) struct Form(pub Browser);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Args {
    action: Option<Kind>,
    #[serde(default)]
    fields: Vec<Field>,
    /// The button's ref or name.
    submit: Option<String>,
    #[serde(flatten)]
    target: Target,
    value: Option<String>,
    checked: Option<bool>,
    #[serde(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Fill,
    Select,
    Check,
    Append,
    Clear,
    Inspect,
}

#[derive(Deserialize, JsonSchema)]
struct Field {
    #[serde(flatten)]
    target: Target,
    value: String,
}

impl Tool for Form {
    type Args = Args;
    const NAME: &'static str = "browser.form";
    const TITLE: &'static str = "Fill in a form";
    const DESCRIPTION: &'static str = "fill sets many fields (text, selects, dates; true or false for checkboxes; \"A, B\" for a multiple select), then clicks submit if given. inspect lists fields and options. The rest act on one field.";
    const TIER: Tier = Tier::Control;

    fn tier(args: &Args) -> Tier {
        if args.action == Some(Kind::Inspect) { Tier::Command } else { Self::TIER }
    }

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let call = self.0.tab_call(args.common.timeout.get()).await?;
        let value = || args.value.clone().ok_or_else(|| ToolError::refused("Give `value`."));
        let implied = match (&args.checked, &args.value) {
            (Some(_), _) => Kind::Check,
            (_, Some(_)) => Kind::Select,
            _ => Kind::Fill,
        };
        let (how, text) = match args.action.unwrap_or(implied) {
            Kind::Fill => return Ok(prepare_fill(call, args).await?),
            Kind::Inspect => return Ok(prepare_inspect(call, &args.target).await?),
            Kind::Select => (How::Choose, value()?),
            Kind::Append => (How::Append, value()?),
            Kind::Clear => (How::Clear, String::new()),
            Kind::Check => (
                How::Set,
                args.checked
                    .map(|checked| checked.to_string())
                    .or(args.value.clone())
                    .unwrap_or("true".into()),
            ),
        };
        let element = call.require(&args.target.as_field()).await?;
        check_edit(&element, &text)?;
        let consequence = element.consequence_of_entering(&text);
        let step =
            Step::acting(call, Act::Edit { how, text: text.clone(), enter: false }, &[&element])?
                .with_facts(|facts| (facts.carries_text, facts.consequence) = (true, consequence));
        let edit = Edit { element, text, how, chooses: Chooses::All };
        Ok(step
            .with_screenshot(args.common.screenshot)
            .run(|call| type_text(call, edit, Then::Report)))
    }
}

async fn prepare_inspect(call: TabCall, target: &Target) -> Result<Prepared> {
    let element = call.locate(target).await?;
    let step = Step::on(
        call,
        Tier::Command,
        element.as_ref(),
        Summary::new(["Inspect", "Inspected"], "a form"),
    )
    .await?;
    Ok(step.run(|call| async move {
        let document = match &element {
            Some(element) => element.document.clone(),
            None => call.showable_page().await?,
        };
        let outline: Outline = call
            .ask(&document, "fields", json!({ "id": element.map(|element| element.id) }))
            .await?;
        let outline = call.nodes(&document, outline.lines);
        let notice = match outline.iter().any(|node| matches!(node, Node::Frame { .. })) {
            true => Some("Read a frame's fields with browser_get_content.".into()),
            false => outline.is_empty().then(|| "There are no fields here.".into()),
        };
        Ok(Report::from(Observation {
            outline,
            notices: notice.into_iter().collect(),
            ..Default::default()
        }))
    }))
}

async fn prepare_fill(call: TabCall, args: Args) -> Result<Prepared> {
    const MAX_FIELDS: usize = 50;
    if !(1..=MAX_FIELDS).contains(&args.fields.len()) {
        refuse!("Give `fields`: from 1 to {MAX_FIELDS} of {{\"ref\", \"value\"}}.");
    }
    let targets: Vec<Target> = args.fields.iter().map(|field| field.target.as_field()).collect();
    let elements =
        try_join_all(targets.iter().map(|target| call.require(target))).await.map_err(|fault| {
            fault.after([Done::Filled { fields: Vec::new(), of: args.fields.len() }])
        })?;
    let mut seen = HashSet::new();
    if let Some(twice) = elements.iter().find(|element| !seen.insert(element.number)) {
        refuse!(
            "{} is given twice, so no field was set. For several options, give one value: \"A, B\".",
            twice.mention()
        );
    }
    let edits: Vec<Edit> = elements
        .into_iter()
        .zip(args.fields)
        .map(|(element, field)| Edit {
            element,
            text: field.value,
            how: How::Replace,
            chooses: Chooses::All,
        })
        .collect();
    edits.iter().try_for_each(|edit| check_edit(&edit.element, &edit.text))?;
    let submit = call.locate(&Target::of_button(args.submit.unwrap_or_default())).await?;

    let act = Act::Fill { values: edits.iter().map(|edit| edit.text.clone()).collect() };
    let elements: Vec<&Element> = edits.iter().map(|edit| &edit.element).chain(&submit).collect();
    let of_fields = edits.iter().map(|edit| edit.element.consequence_of_entering(&edit.text));
    // The action that a plain Apply carries out may be chosen by this very call.
    let of_choices =
        edits.iter().filter(|edit| submit.is_some() && edit.element.facts.role == "combobox");
    let of_fields = of_fields.chain(of_choices.map(|edit| Consequence::named_by(&edit.text)));
    let consequence = of_fields.chain(submit.iter().map(Element::consequence)).flatten().min();
    let step = Step::acting(call, act, &elements)?
        .with_facts(|facts| facts.carries_text = true)
        .sending(consequence, edits.len())
        .await?;
    Ok(step.with_screenshot(args.common.screenshot).run(|call| fill(call, edits, submit)))
}

async fn fill(call: TabCall, edits: Vec<Edit>, submit: Option<Element>) -> Result<Report> {
    let cause = call.begin(&edits[0].element.document)?;
    let mut filled = Vec::new();
    let mut stopped = None;
    for edit in &edits {
        let in_time = if filled.is_empty() { Ok(()) } else { call.check_time() };
        match async {
            in_time?;
            call.edit(edit).await
        }
        .await
        {
            Ok(field) => filled.push(field),
            Err(fault) => {
                stopped = Some(fault.after([Done::StoppedAt(edit.element.mention())]));
                break;
            }
        }
    }
    // Read back only now, since a later field can reset an earlier one.
    let filled = filled.into_iter().zip(&edits);
    let entered = join_all(filled.map(|(field, edit)| call.read_back(field, &edit.text))).await;
    let so_far =
        Done::Filled { fields: entered.iter().map(Entered::tell).collect(), of: edits.len() };
    if let Some(fault) = stopped {
        return Err(fault.after([so_far]));
    }
    let mut fields = entered.iter().zip(&edits);
    let Some(submit) = submit else {
        let report = call.conclude(cause, [so_far]).await?;
        return match fields.find(|(field, edit)| field.dropped(&edit.text)) {
            Some((field, _)) => Err(field.objection().after(report.done).seeing(report.seen)),
            None => Ok(report),
        };
    };
    let withheld = |fault: Fault| fault.after([so_far.clone(), Done::NotSubmitted]);
    if let Some((field, _)) = fields.find(|(field, edit)| !field.holds(&edit.text)) {
        let advice = format!("Correct it, or click {}.", submit.mention());
        return Err(withheld(field.objection().advise(advice)));
    }
    call.check_time().map_err(withheld)?;
    let clicked = call.click(&submit, &Click::default()).await;
    clicked.map_err(|fault| fault.after([so_far.clone()]))?;
    call.conclude(cause, [so_far, Done::Clicked(submit.mention(), Click::default())]).await
}
