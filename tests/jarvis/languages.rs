//! French, German and Spanish: commands, replies, and telling one language from another.

use jarvis::commands::Interpreter;
use jarvis::config::language::Language;

use crate::rig::{Card, JARVIS, Ran, Rig, Watch, dictate};

/// An English command, and the same in French, German and Spanish.
const ALIKE: &str = "
set a timer for 90 minutes | Minuteur une heure et demie | Stell einen Timer auf anderthalb Stunden | Pon un temporizador de una hora y media
set a timer for 25 minutes | mets un minuteur de vingt-cinq minutes, s'il te plaît | Timer für fünfundzwanzig Minuten bitte | temporizador de veinticinco minutos
set a pizza timer for 130 seconds | lance un minuteur pizza de 2 minutes et 10 secondes | stelle einen Pizza-Timer auf 2 Minuten und 10 Sekunden | pon un temporizador de 2 minutos y 10 segundos para la pizza
how much time is left | Combien de temps reste-t-il ? | Wie lange noch? | ¿Cuánto tiempo queda?
pause the timer | mets le minuteur en pause | Timer anhalten | pausa el temporizador
resume the timer | reprends le minuteur | setze den Timer fort | reanuda el temporizador
set a timer for 7 minutes | Minnuteur 7 minutes | Count-down auf 7 Minuten | temporisador de 7 minutos
cancel all timers | annule tous les minuteurs | lösche alle Timer | cancela todos los temporizadores
cancel the 5 minute timer | supprime le minuteur de cinq minutes | lösche den 5-Minuten-Timer | borra el temporizador de cinco minutos
add 2 minutes to the timer | ajoute deux minutes au minuteur | verlängere den Timer um zwei Minuten | añade dos minutos al temporizador
wake me tomorrow at 6:30 | réveille-moi demain à 6h30 | weck mich morgen um halb sieben | despiértame mañana a las seis y media
wake me at 19:20 | mets une alarme à 19 heures 20 | stelle den Wecker auf 19 Uhr 20 | pon una alarma a las 19:20
wake me tomorrow at 7 | réveille-moi demain à 7h00 | weck mich morgen um 7 Uhr 00 | despiértame mañana a las siete en punto
wake me at midnight | réveille-moi à minuit | weck mich um 0 Uhr | despiértame a las doce de la noche
wake me at 10 pm | réveille-moi à dix heures du soir | weck mich um zehn Uhr abends | despiértame a las diez de la noche
wake me on Friday at 7 pm | réveille-moi vendredi à sept heures du soir | weck mich am Freitag um sieben Uhr abends | despiértame el viernes a las siete de la tarde
remind me in 10 minutes to Skype | rappelle-moi de Skype dans dix minutes | erinnere mich in zehn Minuten an Skype | recuérdame Skype en diez minutos
what time is it | Quelle heure est-il ? | Wie spät ist es? | que hora es
what is the date | quel jour sommes-nous | welcher Tag ist heute | ¿Qué día es hoy?
what is the weather in Lyon tomorrow | quel temps fera-t-il demain à Lyon | wie wird das Wetter morgen in Lyon | qué tiempo hará en Lyon mañana
set the volume to 40 percent | volume à 40 % | Lautstärke auf vierzig Prozent | pon el volumen al cuarenta por ciento
louder | monte le son | lauter | sube el volumen
next | chanson suivante | nächstes Lied | siguiente canción
add Brie and Müsli to my shopping list | ajoute du Brie et du Müsli à ma liste de courses | setze Brie und Müsli auf die Einkaufsliste | añade Brie y Müsli a la lista de la compra
tell everyone {pizza} | dis à tout le monde {pizza} | sag allen {pizza} | dile a todos {pizza}
stop | tais-toi | sei still | cállate
undo | annule la dernière action | mach das rückgängig | deshazlo";

#[test]
fn each_language_gives_the_commands_that_english_does() {
    let rig = Rig::new();
    rig.configure("hearing.languages = 'en, fr, de, es'");
    let _service = rig.start();
    let sentences = ALIKE.trim().replace(" | ", "\n");
    let arguments = ["explain", "--json", "--now", "2027-01-04T12:00:00Z", "-"];
    let mut explained =
        Ran::of(rig.command(crate::rig::JARVISCTL).args(arguments), sentences.as_bytes()).json();
    // A time is kept as words, and what counts is when it fires.
    explained
        .iter_mut()
        .filter(|one| one["next"][0].is_string())
        .for_each(|one| one["arguments"]["when"] = ().into());
    let mut wrong = Vec::new();
    for (line, alike) in ALIKE.trim().lines().zip(explained.chunks(4)) {
        if alike[0]["command"].is_null() || alike.iter().any(|other| *other != alike[0]) {
            wrong.push(format!("{line}\n{}", serde_json::json!(alike)));
        }
    }
    assert!(
        wrong.is_empty() && explained.len() == sentences.lines().count(),
        "{}",
        wrong.join("\n")
    );
}

#[test]
fn a_reply_and_its_question_are_in_the_language_of_the_request() {
    let rig = Rig::new();
    rig.configure("[hearing]\nlanguages = ['fr', 'de', 'es']\n[tools]\nnote = 'ask'");
    let _service = rig.start();
    for (request, reply) in [
        ("Lance un minuteur", "Pour combien de temps ?"),
        ("une heure et dix minutes", "Minuteur réglé sur une heure et 10 minutes."),
        ("Lösche den Timer", "1-Stunden 10-Minuten-Timer gelöscht."),
        ("¿Cuánto falta?", "No tienes temporizadores."),
        ("set a timer for a minute", "Timer set for 1 minute."),
        ("ajoute de l'huile d'olive à la liste", "J'ai ajouté à la liste : huile d'olive."),
        ("Allume la lumière", "Je ne peux pas faire cela sans modèle de conversation."),
    ] {
        assert_eq!(rig.ask(request), reply);
    }
    assert!(rig.ask("note que le four chauffe").starts_with("That needs your confirmation"));
    assert_eq!(rig.ask("oui"), "Noted: Le four chauffe.");
}

#[test]
fn a_language_that_is_not_in_the_settings_is_not_read() {
    let sentence = "Lösche alle Timer";
    assert!(Interpreter::default().read(sentence).commands.is_empty());
    let german =
        Interpreter { languages: vec![Language::of("de-AT").unwrap()], ..Default::default() };
    assert_eq!(german.read(sentence).commands[0].name(), "timer.cancel");
}

#[test]
fn only_a_long_enough_request_changes_the_language() {
    let rig = Rig::new();
    rig.configure("hearing.languages = ['de', 'en']");
    let language = |text| {
        crate::rig::write_wav(&rig.path("request.wav"), &dictate(text), "-b 16");
        let events =
            Ran::of(rig.command(JARVIS).args(["replay", "--json", "--awake", "request.wav"]), b"")
                .json();
        events.last().unwrap()["language"].clone()
    };
    assert_eq!(language("Would you please set a timer for twenty five minutes?"), "en");
    assert_eq!(language("Hello."), "de");
}

#[test]
fn the_reply_follows_the_speaker_only_to_a_voice_that_is_on_disk() {
    // No French voice can be relied on to dictate, so a server supplies the words.
    let transcript = r#"{"type":"transcript","data":{"text":"Minuteur cinq minutes"}}"#;
    let (rig, (engine, _)) =
        (Rig::new(), crate::engines::failures::peer(Some(format!("{transcript}\n"))));
    rig.configure(&format!(
        "[hearing]\nlanguages = ['en', 'fr']\nfollow_up_seconds = 0\nengine = '{engine}'"
    ));
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    let ask = || {
        card.speak("Hey Jarvis, set a timer.");
        let reply = watch.reply();
        rig.await_status("/state", "idle");
        reply
    };
    assert_eq!(ask(), "Timer set for 5 minutes.");
    for ending in ["onnx", "onnx.json"] {
        let [old, new] = ["steady", "fr_FR-test-low"]
            .map(|name| rig.path(&format!("models/voices/{name}.{ending}")));
        std::os::unix::fs::symlink(old, new).unwrap();
    }
    assert!(!card.overhear(|| assert_eq!(ask(), "Minuteur réglé sur 5 minutes.")).is_empty());
}
