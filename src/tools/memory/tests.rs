//! Facts and preferences, by what a user would say.

use crate::tools::testing::Home;

const UNKNOWN: &str = "failed: I can't do that without a chat model.";

#[tokio::test]
async fn a_fact_answers_the_questions_that_are_about_it_and_no_others() {
    let script = format!(
        "
        what do you know about me -> You haven't told me anything to remember.
        remember that my sister is Ayşe -> I'll remember that your sister is Ayşe.
        remember my sister's name is Ayşe -> I knew that already.
        Remember that Ayşe's birthday is the 3rd of May. -> I'll remember that Ayşe's birthday is the 3rd of May.
        remember I'm allergic to nuts and shellfish -> I'll remember that you are allergic to nuts and shellfish.
        remember that the spare key is under the US flag -> I'll remember that the spare key is under the US flag.
        remember that I parked on level 3 -> I'll remember that you parked on level 3.
        remember that Tom is my favourite cousin -> I'll remember that Tom is your favourite cousin.
        do you know my favorite cousin -> Tom is your favourite cousin.
        who is Tom -> Tom is your favourite cousin.
        am I allergic to nuts -> You are allergic to nuts and shellfish.
        who is ayse? -> Your sister is Ayşe.
        Um, what's my sister called? -> Your sister is Ayşe.
        when is Ayşe's birthday -> Ayşe's birthday is the 3rd of May.
        what am I allergic to -> You are allergic to nuts and shellfish.
        where is the key -> The spare key is under the US flag.
        where did I park -> You parked on level 3.
        where is my sister -> {UNKNOWN}
        what is a birthday -> {UNKNOWN}
        who is Ada Lovelace -> {UNKNOWN}
        what do you know about black holes -> {UNKNOWN}
        can you remember my sister's address -> {UNKNOWN}
        remember to buy milk -> ask: For when?"
    );
    Home::new().await.play(&script).await;
}

#[tokio::test]
async fn a_new_value_replaces_the_old_one_and_another_kind_of_thing_does_not() {
    let mut home = Home::new().await;
    let script = "
        remember that my boss is Ann -> I'll remember that your boss is Ann.
        remember that my boss is a cyclist -> I'll remember that your boss is a cyclist.
        remember that my boss is Raj -> I'll remember that your boss is Raj, in place of Ann.
        remember that I live in Leeds -> I'll remember that you live in Leeds.
        remember that I now live in York -> I'll remember that you now live in York, in place of Leeds.
        remember my favourite food is soup -> I'll remember that your favourite food is soup.
        remember my favourite food is Thai curry -> I'll remember that your favourite food is Thai curry, in place of soup.";
    home.play(script).await;
    home.restart().await;
    let script = "
        who is my boss -> Your boss is Raj; your boss is a cyclist.
        where do I live -> You now live in York.
        undo -> Undone: I'll remember that your favourite food is Thai curry, in place of soup.
        what's my favourite food -> Your favourite food is soup.";
    home.play(script).await;
}

#[tokio::test]
async fn forgetting_can_be_undone_only_until_a_restart() {
    let mut home = Home::new().await;
    let script = format!(
        "
        remember that my door code is 4711 -> I'll remember that your door code is 4711.
        remember that my bike code is 99 -> I'll remember that your bike code is 99.
        remember that my name is Ada -> I'll remember that your name is Ada.
        what is my name -> Your name is Ada.
        forget my name -> Forgotten.
        forget my code -> failed: 2 facts fit that. Say more of the one that you mean.
        forget my door code -> Forgotten.
        what is my door code -> {UNKNOWN}
        undo -> I remember that again.
        what is my door code -> Your door code is 4711.
        forget that -> Forgotten."
    );
    home.play(&script).await;
    home.restart().await;
    let script = "
        undo -> failed: That has been forgotten for good.
        forget everything about bikes -> ask: That needs your confirmation: memory.erase, with about \"bikes\". Shall I go ahead?
        what do you know about me -> Your bike code is 99.";
    home.play(script).await;
}

#[tokio::test]
async fn preferences_are_visible_and_reversible() {
    let script = "
        shorter answers, please -> I'll keep to that when we chat: shorter answers.
        from now on call me Captain -> I'll keep to that when we chat: call me Captain.
        give me longer answers -> I'll keep to that when we chat: give me longer answers.
        what are my preferences -> You have asked for this: give me longer answers; call me Captain.
        undo -> Undone: I'll keep to that when we chat: give me longer answers.
        what are my preferences -> You have asked for this: call me Captain; shorter answers.
        reset my preferences -> Forgotten.
        what are my preferences -> You haven't stated any preferences.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn forget_that_passes_over_what_is_dated_in_the_future() {
    let mut home = Home::new().await;
    home.wait(86_400);
    home.say("remember that my sister is Ann").await;
    home.wait(-86_400);
    home.say("remember that my door code is 4711").await;
    home.say("forget that").await;
    home.play("what do you know about me -> Your sister is Ann.").await;
}
