//! The tools that need nothing outside, by what a user would say to them.

use super::testing::Home;

#[tokio::test]
async fn lists() {
    let script = "
        add milk, some eggs and mac and cheese to my list -> Added milk, eggs and mac and cheese to your shopping list.
        put Eggs and oat bars on the grocery list -> Added oat bars to your shopping list. It already had Eggs.
        no, make that rye bread -> Undone: Added oat bars to your shopping list. It already had Eggs. Added rye bread to your shopping list.
        and add tea -> Added tea to your shopping list.
        cancel that -> Undone: Added tea to your shopping list.
        what's on my shopping list -> Your shopping list has 4 things: milk, eggs, mac and cheese and rye bread.
        cancel that -> Very well.
        add call Ayşe to my to-do list -> Added call Ayşe to your to-do list.
        add jam to the list -> ask: Which list: shopping or to-do?
        shopping -> Added jam to your shopping list.
        take call ayse off the list -> Took call Ayşe off your to-do list.
        is bread on my shopping list -> Your shopping list has rye bread.
        remove the egg and ham from my shopping list -> Took eggs off your shopping list. Your shopping list doesn't have ham.
        make a packing list -> Your packing list is ready.
        what lists do I have -> You have 3 lists: shopping, to-do and packing.
        read my wine list -> You have no wine list.
        delete my shopping list -> Deleted your shopping list, which had 4 on it.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn no_request_names_more_things_than_a_list_holds() {
    let mut home = Home::new().await;
    home.say("add milk to my shopping list").await;
    for tool in ["list.add", "list.remove", "list.show"] {
        let call = super::Call::new(tool, serde_json::json!({"items": vec!["milk"; 501]}));
        assert!(super::built_in().run(&call, &home.context).await.is_failure(), "{tool}");
    }
}

#[tokio::test]
async fn undo_survives_a_restart_and_never_loses_a_later_change() {
    let mut home = Home::new().await;
    home.say("add milk to my shopping list and clear my shopping list").await;
    home.restart().await;
    let script = "
        undo that -> Undone: Your shopping list is now empty. It had 1.
        read my shopping list -> Your shopping list has 1 thing: milk.";
    home.play(script).await;

    home.context.unprompted = true;
    home.say("add bread to my shopping list").await;
    home.context.unprompted = false;
    let script = "
        undo -> failed: I can't undo this, because it has changed since: Added milk to your shopping list.
        undo -> failed: There is nothing to undo.
        read my shopping list -> Your shopping list has 2 things: milk and bread.";
    home.play(script).await;
}

#[tokio::test]
async fn notes() {
    let script = "
        note that the spare key is in the shed, and stop the timer -> Noted: The spare key is in the shed, and stop the timer.
        take a note -> ask: What should the note say?
        '); DROP TABLE notes; -- thank you -> Noted: '); DROP TABLE notes; -- thank you.
        read my notes about keys -> Today: The spare key is in the shed, and stop the timer.
        delete the note about the cat -> failed: You have no notes about the cat.
        delete all my notes -> Deleted 2 notes.
        read my notes -> You have no notes.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn sums() {
    let script = "
        what's 2 + 3 * 4 -> It's 14.
        (2+3)*4 -> It's 20.
        what is 10 - 3 - 2 -> It's 5.
        what is 2^10/4 -> It's 256.
        what is 6/2^2 -> It's 1.5.
        what is 2 * -(3 + 1) -> It's minus 8.
        what is -(2 + 3) -> It's minus 5.
        what is 10 - ½ -> It's 9.5.
        2^3^2 -> It's 512.
        what is 0.1 + 0.2 - 0.3 -> It's 0.
        what is one hundred and five divided by four -> It's 26.25.
        what is 15% of 1,200 -> It's 180.
        what's 30 percent off 80 -> It's 56.
        80 plus 10% -> It's 88.
        what is two thirds of nine -> It's 6.
        what is 10/4 -> It's 2.5.
        the square root of 2 -> It's about 1.4142.
        three minus 1.5 million -> It's minus 1,499,997.
        what is 123456789 times 987654321 -> It's about 1.2193 times 10 to the power of 17.
        what is 1 divided by 3000 -> It's about 0.00033333.
        what is 5 divided by 0 -> failed: Nothing can be divided by zero.
        square root of minus 4 -> failed: That has no answer among the real numbers.
        9999 factorial -> failed: That is too large for me to work out.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn units() {
    let script = "
        convert 5 miles to km -> 5 miles is about 8.05 kilometres.
        what about in feet -> 5 miles is 26,400 feet.
        how many teaspoons are in a tablespoon -> 1 tablespoon is 3 teaspoons.
        how many ounces in half a cup -> 0.5 US cups is 4 US fluid ounces.
        what's 350°F in Celsius -> 350 degrees Fahrenheit is about 176.67 degrees Celsius.
        -40 c to f -> Minus 40 degrees Celsius is minus 40 degrees Fahrenheit.
        convert 3 litres to kilos -> failed: Litres and kilograms measure different things.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn the_date_and_the_world_clock() {
    let mut home = Home::new().await;
    let script = "
        what's the date -> It's Monday the 4th of January.
        what day is the 29th of February -> That's Tuesday the 29th of February 2028.
        what is the date next Friday -> That's Friday the 15th of January.";
    home.play(script).await;
    home.context.now = "2027-07-05T12:00:00Z".parse().unwrap();
    for (place, time, name) in [
        ("Tokyo", "9:00 PM", "Tokyo"),
        ("são paulo", "9:00 AM", "São Paulo"),
        ("the uk", "1:00 PM", "UK"),
        ("Nepal", "5:45 PM", "Nepal"),
        ("Russia", "3:00 PM", "Moscow"),
        ("pacific time", "5:00 AM", "Pacific"),
    ] {
        let reply = home.say(&format!("what time is it in {place}")).await;
        assert!(
            reply.starts_with(&format!("It's {time} ")) && reply.ends_with(&format!(" in {name}.")),
            "{reply}"
        );
    }
}

#[test]
fn every_listed_zone_exists() {
    let file: toml::Table = include_str!("../../languages/en/places.toml").parse().unwrap();
    for zone in file["values"]["zone"].as_table().unwrap().keys() {
        assert!(zone.parse::<chrono_tz::Tz>().is_ok(), "{zone}");
    }
}

#[tokio::test]
async fn chance_gives_every_result_and_no_other() {
    let mut home = Home::new().await;
    fastrand::seed(1);
    for (request, results) in [
        ("flip a coin", vec!["Heads.", "Tails."]),
        ("roll a d3", vec!["I rolled 1.", "I rolled 2.", "I rolled 3."]),
        ("pick a number between 8 and 7", vec!["I pick 7.", "I pick 8."]),
        ("roll 0 dice", vec!["failed: I can roll 1 to 20 dice, with 2 to 1000 sides."]),
    ] {
        let mut seen = std::collections::BTreeSet::new();
        for _ in 0..40 {
            seen.insert(home.say(request).await);
        }
        assert_eq!(Vec::from_iter(seen), results);
    }
}

#[tokio::test]
async fn no_part_of_a_measure_is_dropped() {
    let script = "
        what's 6 foot 2 in centimetres -> 74 inches is 187.96 centimetres.
        convert 2 pounds 3 ounces to grams -> 35 ounces is about 992.23 grams.
        how many minutes in an hour and a half -> 1.5 hours is 90 minutes.
        5 miles 3 in km -> failed: I didn't understand that sum.
        minus 5 celsius in fahrenheit -> Minus 5 degrees Celsius is 23 degrees Fahrenheit.
        what's 170 cm in feet and inches -> 170 centimetres is about 5 feet and 6.9 inches.
        182.87 cm in feet and inches -> 182.87 centimetres is about 6 feet and 0 inches.
        add 20% to 150 -> It's 180.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn days_to_come() {
    let script = "
        what year is it -> It's 2027.
        what day is Christmas -> That's Saturday the 25th of December.
        how many days until March 3rd -> That's in 58 days, on Wednesday the 3rd of March.
        how long until 5 pm -> That's in 5 hours, today at 5:00 PM.
        how long until today -> That's today.
        how long until yesterday -> failed: That time has already passed.
        remind me to take my pills at 8 am and 8 pm every day -> I'll remind you every day at 8:00 AM: take my pills. I'll remind you every day at 8:00 PM: take my pills.
        remind me to buy 2 and 3 inch nails at 5 pm -> I'll remind you today at 5:00 PM: buy 2 and 3 inch nails.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn a_newcomer_is_greeted_and_told_what_is_missing() {
    let script = "
        Hi, Jarvis -> Hello. Ask what I can do, if you'd like some ideas.
        thank you Jarvis -> Very well.
        check my email -> failed: Your mail isn't connected. To connect it, run jarvisctl connect mail.
        stop listening -> failed: To close my microphone, press mute in the panel, or run jarvisctl mute.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn second_thoughts() {
    let script = "
        set an alarm for 6:30 -> Alarm set: tomorrow at 6:30 AM.
        only on weekdays -> Changed: the alarm every weekday at 6:30 AM.
        turn off my alarm -> Turned off: the alarm every weekday at 6:30 AM.
        turn it back on -> Turned on: the alarm every weekday at 6:30 AM.
        wake me at 7 every day starting Monday -> Alarm set: every day at 7:00 AM, starting Monday the 11th of January.
        remind me on the last Friday of every month at 4 to send invoices -> I'll remind you every month on the last Friday at 4:00 PM: send invoices.
        remind me at 4 -> ask: What should I remind you of?
        remind me tomorrow at lunchtime to call Jo -> I'll remind you tomorrow at 12:00 PM: call Jo.
        remember to pay the rent on the last day of the month at 5 pm -> I'll remind you on Sunday the 31st of January at 5:00 PM: pay the rent.
        cancel tomorrow's reminders -> Cancelled: call Jo, tomorrow at 12:00 PM.
        add Ben & Jerry's to my shopping list -> Added Ben & Jerry's to your shopping list.";
    Home::new().await.play(script).await;
}
