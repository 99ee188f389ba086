//! Looking at the screen or through the camera, and reading the focused window.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{cannot, session};
use crate::desktop::abilities::Ability;
use crate::desktop::accessibility::Page;
use crate::desktop::sight;
use crate::language::{ENGLISH, fold, wording};
use crate::llm::Message;
use crate::say;
use crate::tools::outcome::{done, fail};
use crate::tools::{Assent, Attempt, Caller, Context, Effect, Nothing, Tool, translate};

pub fn tools() -> Vec<Tool> {
    let tool = |name, purpose, source: Ability| {
        Tool::new(name, Effect::Reads, purpose, move |question, context| {
            look(source, question, context)
        })
        .quoting()
        .offered_if(move |settings| {
            source.is_there() && settings.models.iter().any(|model| model.sees)
        })
    };
    vec![
        tool(
            "screen.look",
            "Looks at the screen, and answers a question about it.",
            Ability::Screenshots,
        ),
        tool(
            "camera.look",
            "Looks through the webcam, and answers a question about what it sees.",
            Ability::Camera,
        ),
        Tool::new(
            "screen.read",
            Effect::Reads,
            "Reads the text and the controls of the focused window on the screen.",
            read,
        )
        .quoting()
        .needing(Ability::Accessibility),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Question {
    /// What to find out.
    question: Option<String>,
}

/// A person confirms, unless the user's latest words ask for this look.
fn only_when_asked(source: &str, context: &Context) -> Result<(), crate::tools::Outcome> {
    let request = fold(context.exposure.user_said.lines().next_back().unwrap_or_default());
    let names_it = request.split(' ').any(|word| ENGLISH.is(&format!("{source}_words"), word));
    let was_asked = context.caller == Caller::User
        || (context.caller == Caller::Model && !context.unprompted && names_it);
    if was_asked {
        Ok(())
    } else {
        context.confirm(say!("confirm-look", source = source), Assent::Word)
    }
}

async fn look(ability: Ability, Question { question }: Question, context: Context) -> Attempt {
    let models = Vec::from_iter(context.settings.models.iter().filter(|model| model.sees).cloned());
    if models.is_empty() {
        return Err(fail(say!("cannot-see")));
    }
    let (session, source) =
        (session(&context).await?, if ability == Ability::Camera { "camera" } else { "screen" });
    only_when_asked(source, &context)?;
    let picture = match ability {
        Ability::Camera => sight::from_the_camera(&session, &context.settings.desktop.camera).await,
        _ => sight::of_the_screen(&session).await,
    };
    let picture = picture.map_err(cannot)?;
    let mut notice = notify_rust::Notification::new();
    notice
        .appname("Jarvis")
        .icon("camera-photo-symbolic")
        .summary(&say!("looked", source = source));
    tokio::time::timeout(super::PATIENCE, notice.show_async()).await.ok();
    let messages = vec![
        Message::Picture(picture.0),
        Message::User(question.unwrap_or_else(|| say!("prompt-describe"))),
    ];
    Ok(done(translate::consult(say!("prompt-look"), messages, &models, &context).await?))
}

async fn read(_: Nothing, context: Context) -> Attempt {
    only_when_asked("screen", &context)?;
    let page = Page::read(&session(&context).await?).await.map_err(cannot)?;
    let words = page.elements.iter().filter(|element| !element.is_control);
    let words = words.map(|element| {
        wording::sentence(if element.text.is_empty() { &element.name } else { &element.text })
    });
    Ok(done(wording::short_line(&words.collect::<Vec<_>>().join(" "), 400)).with_data(page.text()))
}
