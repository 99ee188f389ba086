use crate::tools::testing::Home;

#[tokio::test]
async fn alarms() {
    let script = "
        what alarms do I have -> You have no alarms.
        set an alarm -> ask: For when?
        tomorrow -> ask: At what time?
        seven -> Alarm set: tomorrow at 7:00 AM.
        make that half past eight -> Changed: the alarm tomorrow at 8:30 AM.
        wake me at 6:30 on weekdays -> Alarm set: every weekday at 6:30 AM.
        wake me at 6:30 on weekdays -> Alarm set: every weekday at 6:30 AM.
        what are my alarms -> You have 2 alarms: every weekday at 6:30 AM; tomorrow at 8:30 AM.
        cancel it -> Very well.
        cancel my alarm -> ask: Which one: every weekday at 6:30 AM or tomorrow at 8:30 AM?
        the 8:30 one -> Cancelled: the alarm tomorrow at 8:30 AM.
        stop the alarm -> failed: Nothing is ringing.
        cancel my alarm for Thursday -> failed: That one repeats, and I can skip only its next time.
        cancel tomorrow's alarm -> Skipped this time only: the alarm every weekday at 6:30 AM.
        do I have an alarm tomorrow -> No alarm of yours fits \"tomorrow\".
        move my alarm to 7 -> Changed: the alarm every weekday at 7:00 AM.
        turn off my alarm -> Turned off: the alarm every weekday at 7:00 AM.
        list my alarms -> You have 1 alarm: every weekday at 7:00 AM, turned off.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn reminders() {
    let script = "
        every Friday at five remind me to send the report -> I'll remind you every Friday at 5:00 PM: send the report.
        tomorrow, remind me to call Dr. O'Neil at 9 -> I'll remind you tomorrow at 9:00 AM: call Dr. O'Neil.
        remind me to buy milk and eggs -> ask: For when?
        in 20 minutes -> I'll remind you today at 12:20 PM: buy milk and eggs.
        remind me at 3 -> ask: What should I remind you of?
        to stop the timer -> I'll remind you today at 3:00 PM: stop the timer.
        what's due today -> Still due today: buy milk and eggs at 12:20 PM; stop the timer at 3:00 PM.
        move the reminder about milk to tomorrow -> Changed: buy milk and eggs, tomorrow at 12:20 PM.
        cancel the reminder to call the vet -> failed: No reminder of yours fits \"call the vet\".
        cancel all reminders -> Cancelled: 4 reminders.
        undo -> Undone: Cancelled: 4 reminders.
        what reminders do I have on Friday -> You have 1 reminder: send the report, every Friday at 5:00 PM.";
    Home::new().await.play(script).await;
}

#[tokio::test]
async fn routines_and_the_built_in_ones() {
    let mut home = Home::new().await;
    let script = "
        move the briefing to half past eight -> Changed, but still off: briefing, every day at 8:30 AM.
        turn on the briefing -> Turned on: briefing, every day at 8:30 AM.
        move the briefing to every weekday -> Changed: briefing, every weekday at 8:30 AM.
        every night at 11 pause the music and say good night -> Scheduled every day at 11:00 PM: pause the music and say \"good night\".
        mute in ten minutes -> Scheduled today at 12:10 PM: mute.
        when the battery is below 20 percent say plug me in -> Scheduled when the battery is below 20: say \"plug me in\".
        watch the news for Mars -> Scheduled every hour: watch the news for Mars.
        stop watching the news for mars -> Cancelled: watch the news for Mars, every hour.
        delete the check-in -> Cancelled: check-in, after 4 hours of quiet.";
    home.play(script).await;
    home.restart().await;
    home.play("turn on the check-in -> failed: No routine of yours fits \"check-in\".").await;
}

#[tokio::test]
async fn a_time_that_cannot_be_gets_its_reason() {
    let script = "
        remind me on February 30th at 9 to leap -> failed: There is no such date.
        remind me yesterday at 9 to leap -> failed: That time has already passed.
        set an alarm for 9 am today -> failed: That time has already passed.
        set an alarm for 25:00 -> failed: There is no such time of day.
        set an alarm for 13 am -> failed: There is no such time of day.
        remind me every 0 minutes to blink -> failed: A repeat must be at least 1 minute apart.
        remind me every 0 days at 9 to blink -> failed: A repeat must be at least 1 minute apart.
        remind me in 9999 weeks to retire -> failed: That is more than 10 years away.
        remind me on 5/6 at 9 to vote -> failed: That date could be read two ways. Please name the month.
        remind me on Monday the 5th of January at 9 to vote -> failed: That date is Tuesday the 5th of January.
        what reminders do I have -> You have no reminders.";
    Home::new().await.play(script).await;
}
