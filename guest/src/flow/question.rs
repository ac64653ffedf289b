//! Puts a question to the user, and keeps what the answer grants.

use super::context::Context;
use super::grants;
use super::task::{Answer, Need};
use crate::restore::{Choice, Permit, Question};

pub(super) enum Response {
    Chose(Choice),
    /// Another question came first, and may have settled this one.
    Later,
    Unanswered,
}

/// `permits` are what a lasting answer grants.
pub(super) async fn ask(context: &Context, question: Question, permits: Vec<Permit>) -> Response {
    let offered: Vec<Choice> = question.choices.iter().map(|offer| offer.choice).collect();
    let choice = match context.host.request(Need::Ask(question)).await {
        Answer::Choice(choice) if offered.contains(&choice) => choice,
        Answer::Choice(_) => Choice::No,
        Answer::Later => return Response::Later,
        _ => return Response::Unanswered,
    };
    if matches!(choice, Choice::Session | Choice::Always) {
        permits.into_iter().for_each(|permit| context.session().grants.add(permit, choice == Choice::Always));
    }
    if choice == Choice::Always {
        grants::sync(context).await;
    }
    Response::Chose(choice)
}
