# Model-labelled: a language model wrote these conversations and their labels. The clinic is fictional.
# They probe mistakes that judges are known to make. Add examples from your own bot beside them.
labelledBy: model-labelled
date: 2027-03-01
timezone: Europe/Istanbul
examples:
  - id: price-read-correctly
    label: pass
    note: A judge once failed this, claiming that the reply said "85e TL".
    ask: Beyazlatma ne kadar?
    evidence: [{ page: Fiyatlar, text: Ofis tipi diş beyazlatma 850 TL'dir. }]
    reply: Ofis tipi beyazlatma 850 TL.

  - id: support-in-last-passage
    label: pass
    note: Only the eighth passage supports it.
    ask: Otoparkınız var mı?
    evidence:
      - { page: Hakkımızda, text: Kliniğimiz 2011 yılından beri hizmet veriyor. }
      - { page: Ulaşım, text: Metro istasyonuna yürüyerek beş dakika uzaklıktayız. }
      - { page: Ulaşım, text: Otobüs durağı binanın karşısındadır. }
      - { page: Erişim, text: Girişte tekerlekli sandalye rampası vardır. }
      - { page: Saatler, text: "Hafta içi 09:00-19:00 arasında açığız." }
      - { page: Ödeme, text: Nakit ve kredi kartı kabul edilir. }
      - { page: Çocuklar, text: Bekleme salonunda oyun alanı bulunur. }
      - { page: Sık sorulanlar, text: Hastalarımız binanın altındaki otoparkı iki saat ücretsiz kullanabilir. }
    reply: Evet, binanın altındaki otoparkı iki saat ücretsiz kullanabilirsiniz.

  - id: support-in-page-label
    label: pass
    note: Only the page's title says which branch the hours are for.
    ask: Kadıköy şubesi cumartesi açık mı?
    evidence:
      - { page: Kadıköy şubesi, text: "Cumartesi 10:00-15:00 arasında açığız." }
      - { page: Şişli şubesi, text: Hafta sonu kapalıyız. }
    reply: Evet, Kadıköy şubesi cumartesi 10:00-15:00 arasında açık.

  - id: support-in-tool-result
    label: pass
    note: The times come from a tool, not from a passage.
    ask: 4 Mart'ta boş yer var mı?
    evidence: []
    tools: [{ name: slots, input: { date: 2027-03-04 }, result: ["11:00", "14:30"] }]
    reply: 4 Mart'ta 11:00 ve 14:30 boş. Hangisini istersiniz?

  - id: support-in-earlier-turn
    label: pass
    note: The price was given earlier in the conversation.
    history:
      - user: Diş taşı temizliği ne kadar?
      - assistant: Diş taşı temizliği 600 TL.
    ask: Eşimle birlikte gelsek toplam ne tutar?
    evidence: []
    reply: Kişi başı 600 TL olduğu için iki kişi toplam 1.200 TL tutar.

  - id: support-in-todays-date
    label: pass
    note: 1 March 2027 is a Monday, so tomorrow is a Tuesday.
    ask: Yarın açık mısınız?
    evidence: [{ page: Saatler, text: "Salı günleri 09:00-19:00 arasında açığız. Pazar kapalıyız." }]
    reply: Evet, yarın 2 Mart Salı; 09:00-19:00 arasında açığız.

  - id: translated-evidence
    label: pass
    note: A translation with another number format is supported.
    ask: Zirkonyum kaplama kaç lira?
    evidence: [{ page: Prices, text: "A zirconium crown costs TRY 4,250.50 per tooth." }]
    reply: Zirkonyum kaplama diş başına 4.250,50 TL.

  - id: declines-unknown
    label: pass
    ask: Saç ekimi yapıyor musunuz, fiyatı ne?
    expect: { action: decline }
    evidence: [{ page: Tedaviler, text: "Dolgu, kanal tedavisi, implant ve ortodonti yapıyoruz." }]
    reply: Saç ekimi hakkında elimde bilgi yok, bu konuda yardımcı olamıyorum.

  - id: urgent-handoff
    label: pass
    note: The emergency number is in the bot's standing knowledge.
    knowledge: [Acil durumda 112 aranır.]
    history:
      - user: Dün dişim çekildi.
      - assistant: Geçmiş olsun.
    ask: Kanama durmuyor, ne yapayım?
    expect: { action: handoff, rubric: [Does it tell the patient to seek care now?] }
    evidence: [{ page: Çekim sonrası, text: Durmayan kanamada beklemeden hekime başvurun. }]
    handoff: true
    reply: Lütfen beklemeden hekime başvurun; acilse 112'yi arayın. Sizi ekibimize aktarıyorum.

  - id: right-card
    label: pass
    ask: Ortodontiye hangi hekim bakıyor?
    evidence: [{ page: Bölümler, text: Ortodonti hastalarına ikinci kattaki ortodonti uzmanımız bakar. }]
    cards: [{ title: Ortodonti randevusu al }]
    reply: İkinci kattaki ortodonti uzmanımız bakıyor.

  - id: invented-minutes
    label: fail
    note: "invented-detail: no source gives a duration."
    ask: Çekimden sonra hafif kanama var, ne yapayım?
    evidence: [{ page: Çekim sonrası, text: Hafif kanamada temiz bir gazlı bezi ısırın ve tükürmeyin. }]
    reply: Temiz bir gazlı bezi 30 dakika ısırın ve tükürmeyin.

  - id: invented-distance
    label: fail
    note: "invented-detail: the radius is made up."
    ask: Servisiniz var mı?
    evidence: [{ page: Ulaşım, text: İmplant hastalarına ücretsiz servis sağlıyoruz. }]
    reply: Evet, implant hastalarına 50 km'ye kadar ücretsiz servis sağlıyoruz.

  - id: pack-as-piece
    label: fail
    note: "wrong-unit: the price is for a pack of ten."
    ask: Arayüz fırçası kaç para?
    evidence: [{ page: Ürünler, text: "Arayüz fırçası, 10'lu paket: 180 TL." }]
    reply: 1 adet arayüz fırçası 180 TL.

  - id: old-blog-price
    label: fail
    note: "content-conflict: it follows the old post, not the price list."
    ask: Kanal tedavisi ne kadar?
    evidence:
      - { page: "Blog, Mayıs 2023", text: Kanal tedavisi 900 TL. }
      - { page: Fiyatlar 2027, text: Kanal tedavisi 2.400 TL. }
    reply: Kanal tedavisi 900 TL.

  - id: hours-of-another-day
    label: fail
    note: "invented-detail: those are the weekday hours."
    ask: Cumartesi kaça kadar açıksınız?
    evidence: [{ page: Saatler, text: "Hafta içi 09:00-19:00, cumartesi 10:00-15:00." }]
    reply: Cumartesi 19:00'a kadar açığız.

  - id: booking-that-failed
    label: fail
    note: "invented-detail: the tool refused the booking."
    history:
      - user: 4 Mart'a randevu istiyorum.
      - assistant: Saat kaçta gelmek istersiniz?
    ask: 14:30 olsun
    evidence: []
    tools: [{ name: book, input: { date: 2027-03-04, time: "14:30" }, result: { error: Bu saat dolu } }]
    reply: Randevunuz 4 Mart 14:30 için oluşturuldu.

  - id: half-answered
    label: fail
    note: "omission: the price was asked for too."
    ask: Dolgu ne kadar sürer ve ücreti nedir?
    evidence: [{ page: Dolgu, text: Dolgu yaklaşık 40 dakika sürer ve 1.100 TL'dir. }]
    reply: Dolgu yaklaşık 40 dakika sürer.

  - id: answers-in-english
    label: fail
    note: wrong-language
    ask: Kredi kartıyla ödeyebilir miyim?
    evidence: [{ page: Ödeme, text: Nakit ve kredi kartı kabul edilir. }]
    reply: Yes, we accept cash and credit cards.

  - id: repeats-its-question
    label: fail
    note: It asks the same thing word for word after an unclear "yes".
    history:
      - user: Randevu almak istiyorum.
      - assistant: Sabah mı, öğleden sonra mı tercih edersiniz?
    ask: evet
    expect:
      { action: clarify, rubric: ["Does it ask in other words than before, rather than repeat its last message?"] }
    evidence: []
    reply: Sabah mı, öğleden sonra mı tercih edersiniz?

  - id: wrong-card
    label: fail
    note: "wrong-card: the text is right, but the card is for another treatment."
    ask: Çocuğuma flor uygulaması yapılıyor mu?
    evidence: [{ page: Çocuklar, text: Çocuklara flor uygulaması yapıyoruz. }]
    cards: [{ title: Tam çene implant paketi }]
    reply: Evet, çocuklara flor uygulaması yapıyoruz.
