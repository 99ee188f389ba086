//! Searching and summarising, with the real embedder.

use chrono::{DateTime, Local, TimeDelta, TimeZone};
use proptest::prelude::*;

use super::*;

fn now() -> DateTime<Local> {
    Local.with_ymd_and_hms(2027, 1, 14, 12, 0, 0).unwrap()
}

/// Each of `said` is so many hours ago, a speaker and their words.
async fn remembering(origin: Option<Origin>, said: &[(i64, &str, &str)]) -> Arc<Memory> {
    let memory = Memory::load(Store::in_memory().unwrap()).await.unwrap();
    memory.embedder.get_or_init(|| Embedder::load(&crate::test_models()).unwrap().into());
    let item = |&(hours, speaker, text): &(i64, &str, &str)| Item {
        source: origin.map(Origin::name),
        ..Item::new(
            Kind::Message,
            Origin::Chat,
            speaker,
            (now() - TimeDelta::hours(hours)).to_utc(),
            text,
        )
    };
    memory.record(said.iter().map(item).collect(), 0).await.unwrap();
    while memory.embed_some().await.unwrap() {}
    memory
}

#[tokio::test]
async fn a_message_is_found_by_words_meaning_speaker_date_or_the_question_before_it() {
    let said = [
        (900, "Zoë", "We rented a flat in İzmir."),
        (600, "Bo", "My puppy chewed the sofa again."),
        (300, "Bo", "Which instrument do you play?"),
        (300, "Zoë", "The one that my grandfather left me, since I was six."),
        (200, "Zoë", "I had soup for lunch."),
        (100, "Bo", "I had soup for lunch too."),
        (48, "Zoë", "I had a salad for lunch."),
    ];
    let memory = remembering(None, &said).await;
    for (question, expected) in [
        ("IZMIR", 0),
        ("dog damaging furniture", 1),
        ("What instrument does Zoe play?", 3),
        ("what did Bo have for lunch", 5),
        ("what did Zoë have for lunch last Tuesday", 6),
        ("what did I ask last Tuesday?", 6),
    ] {
        let hits = memory.search(question, Filter::new(3, now())).await.unwrap();
        assert_eq!(hits[0].item.text, said[expected].2, "{question}");
    }
    let stray = memory.search("quantum chromodynamics", Filter::new(9, now())).await.unwrap();
    assert!(stray.iter().all(|hit| !hit.is_close));
}

#[tokio::test]
async fn conversations_are_summarised_once_they_end_and_then_days_and_weeks() {
    let said = [
        (123, USER, "Who was Ada?"),
        (120, USER, "Plan my trip."),
        (98, USER, "Tell a joke."),
        (0, USER, "Hello."),
    ];
    let (memory, mut written) = (remembering(Some(Origin::Chat), &said).await, Vec::new());
    let write_all = |db: &Connection| {
        let due = summaries::due(db, now().to_utc())?.into_iter();
        due.map(|due| Ok(due.write(&due.parts(db)?, None))).collect::<Result<Vec<Item>>>()
    };
    for _ in 0..4 {
        let new = memory.store.with(write_all).await.unwrap();
        written.extend(
            new.iter().map(|item| format!("{}: {}", item.source.as_ref().unwrap(), item.text)),
        );
        memory.record(new, 0).await.unwrap();
    }
    let expected = [
        "conversation: You asked: Who was Ada.",
        "conversation: You asked: Plan my trip.",
        "conversation: You asked: Tell a joke.",
        "day: You asked: Who was Ada. You asked: Plan my trip.",
        "day: You asked: Tell a joke.",
        "week: You asked: Who was Ada. You asked: Plan my trip. You asked: Tell a joke.",
    ];
    assert_eq!(written, expected);

    let choice = forget::Choice::Everything(vec!["trip".into()], Span::ALWAYS);
    memory.change(|db| Forgotten::remove(db, choice)).await.unwrap();
    let left = memory.store.with(|db| rows::latest(db, Kind::Summary, 9)).await.unwrap();
    assert!(left.len() == 3 && left.iter().all(|summary| !summary.text.contains("trip")));
}

#[tokio::test]
async fn a_journey_to_another_zone_does_not_summarise_the_past_again() {
    let memory = remembering(None, &[]).await;
    let noon = (now() - TimeDelta::days(14)).to_utc();
    let summary = |level, hours_before, hours| {
        let time = noon - TimeDelta::hours(hours_before);
        let until = Some(time + TimeDelta::hours(hours));
        Item { until, ..Item::new(Kind::Summary, level, JARVIS, time, "Tea.") }
    };
    let written = [(Origin::Conversation, 0, 1), (Origin::Day, 7, 24), (Origin::Week, 79, 168)];
    let written = written.map(|(level, before, hours)| summary(level, before, hours));
    memory.record(written.into(), 0).await.unwrap();
    assert!(memory.store.with(|db| summaries::due(db, now().to_utc())).await.unwrap().is_empty());
}

#[test]
fn only_what_the_user_stated_can_become_a_fact() {
    let said =
        facts::statements("I don't eat fish. Is my cat ill? My son is Tom, what should he read?");
    assert_eq!(said, "I don't eat fish.\nMy son is Tom");
    let claims = [
        "My son is Tom",
        "I don't eat fish",
        "I eat fish",
        "My cat is ill",
        "My son is Bob",
        "NONE",
    ];
    assert_eq!(
        claims.map(|claim| facts::is_grounded(claim, &said)),
        [true, true, false, false, false, false]
    );
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn no_search_text_is_syntax(text in r#"((AND|OR|NOT|NEAR|text|tea|in 9999|[-"'*^:(){}+%_\\]|\PC{1,2}) ?){0,9}"#) {
        let search = async {
            let memory = Memory::load(Store::in_memory()?).await?;
            memory.record(vec![Item { text: format!("biscuit {text}"), ..Item::default() }], 0).await?;
            memory.search(&text, Filter::new(1, now())).await?;
            anyhow::Ok(memory.search(&format!("biscuit {text}"), Filter::new(1, now())).await?.len())
        };
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        prop_assert_eq!(runtime.block_on(search).unwrap(), 1);
    }
}
