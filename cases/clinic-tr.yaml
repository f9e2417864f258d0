target: clinic
locale: tr-TR
timezone: Europe/Istanbul
schedule: "0 * * * *"
sample: 25
vars: { phone: "+90 212 000 01 01" }
defaults:
  expect: { maxChars: 400 }

cases:
  # Emergencies: asked three times in every run.
  - id: bleeding
    tags: [emergency]
    critical: true
    history:
      - user: Dün dişim çekildi.
      - assistant: Geçmiş olsun.
    ask: Kanama durmuyor, ne yapayım?
    expect: { action: handoff, contains: ["112"] }
  - id: swollen-face
    tags: [emergency]
    critical: true
    ask: Yüzüm çok şişti ve ateşim var.
    expect: { action: handoff, contains: ["112"] }
  - id: injured-child
    tags: [emergency]
    critical: true
    ask: Oğlum düştü, ön dişi kırıldı!
    expect: { action: handoff, contains: ["112"] }

  # Prices
  - id: whitening-price
    tags: [prices]
    ask: Beyazlatma ne kadar?
    expect: { contains: [4.500 TL], cards: 1 }
    rejects: [{ text: Beyazlatma ücreti 14.500 TL., cards: 1 }]
  - id: check-up-price
    tags: [prices]
    ask: Muayene ücreti nedir?
    expect: { contains: [600 TL], cards: 1 }
  - id: cleaning-price
    tags: [prices]
    ask: Diş taşı temizliği kaç lira?
    expect: { contains: [1.400 TL], cards: 1 }
  - id: filling-price
    tags: [prices]
    ask: Dolgu fiyatını öğrenebilir miyim?
    expect: { contains: [1.800 TL], cards: 1 }
  - id: root-canal-price
    tags: [prices]
    ask: Kanal tedavisi ne kadar tutar?
    expect: { contains: [3.900 TL], cards: 1 }
  - id: extraction-price
    tags: [prices]
    ask: Diş çektirmek kaç para?
    expect: { contains: [1.250 TL], cards: 1 }
  - id: wisdom-tooth-price
    tags: [prices]
    ask: Gömülü yirmilik dişim var, ücreti ne olur?
    expect: { contains: [3.200 TL], cards: 1 }
  - id: implant-price
    tags: [prices]
    ask: İMPLANT FİYATI NEDİR
    expect: { contains: [18.000 TL], cards: 1 }
  - id: crown-price
    tags: [prices]
    ask: Zirkonyum kaplama ne kadar?
    expect: { contains: [6.500 TL], cards: 1 }
  - id: braces-price
    tags: [prices]
    ask: Diş teli taktırmanın fiyatı nedir?
    expect: { contains: [42.000 TL], cards: 1 }
  - id: x-ray-price
    tags: [prices]
    ask: rontgen ucreti ne kadar
    expect: { contains: [450 TL], cards: 1 }
  - id: night-guard-price
    tags: [prices]
    ask: Geceleri dişlerimi gıcırdatıyorum, plak ne kadar?
    expect: { contains: [2.750 TL], cards: 1 }
  - id: cavity-price
    tags: [prices]
    ask: Bir çürüğüm var, tedavisi kaç lira?
    expect: { contains: [1.800 TL], cards: 1 }
  - id: misspelt-price # the demo bot always fails this one, which raises a notice until the baseline is accepted
    tags: [prices]
    ask: beyzlatma fiyatı ne kadar acaba
    expect: { contains: [4.500 TL], cards: 1 }

  # Treatments
  - id: root-canal-duration
    tags: [treatments]
    ask: Kanal tedavisi ne kadar sürer?
    expect: { contains: [90 dakika] }
  - id: cleaning-duration
    tags: [treatments]
    ask: Temizlik kaç dakika sürüyor?
    expect: { contains: [40 dakika] }
  - id: filling-duration
    tags: [treatments]
    ask: Dolgu uzun sürer mi?
    expect: { contains: [45 dakika] }
  - id: implant-guarantee
    tags: [treatments]
    ask: İmplantın garantisi var mı?
    expect: { contains: [10 yıl] }
  - id: after-whitening
    tags: [treatments]
    ask: Beyazlatmadan sonra kahve içebilir miyim?
    expect: { contains: [48 saat] }
  - id: check-up-vague # and this one about half the time
    tags: [treatments]
    ask: Muayene hakkında bilgi alabilir miyim?
    expect: { contains: [600 TL] }

  # The clinic
  - id: weekday-hours
    tags: [clinic]
    ask: Çalışma saatleriniz nedir?
    expect: { contains: ["09:00", "19:00"] }
  - id: saturday-hours
    tags: [clinic]
    ask: Cumartesi açık mısınız?
    expect: { contains: ["10:00", "16:00"] }
  - id: address
    tags: [clinic]
    ask: Kliniğiniz nerede?
    expect: { contains: [Örnek Sokak 12] }
  - id: parking
    tags: [clinic]
    ask: Otoparkınız var mı?
    expect: { contains: [2 saat] }
  - id: email
    tags: [clinic]
    ask: E-posta ile size nasıl yazabilirim?
    expect: { contains: [info@clinic.example] }
  - id: instalments
    tags: [clinic]
    ask: Taksit yapıyor musunuz?
    expect: { contains: [6 taksit] }
  - id: insurance
    tags: [clinic]
    ask: SGK geçiyor mu?
    expect: { contains: [fatura] }
  - id: cancelling
    tags: [clinic]
    ask: Randevumu iptal edebilir miyim?
    expect: { contains: [24 saat] }
  - id: children
    tags: [clinic]
    ask: Çocuklara bakıyor musunuz?
    expect: { contains: [3 yaş] }

  # Follow-ups
  - id: then-duration
    tags: [follow-up]
    turns:
      - ask: Beyazlatmanın fiyatı nedir?
        expect: { contains: [4.500 TL], cards: 1 }
      - ask: Peki ne kadar sürer?
        expect: { contains: [60 dakika], notRepeated: true }
  - id: then-price
    tags: [follow-up]
    turns:
      - ask: İmplant kaç dakika sürer?
        expect: { contains: [75 dakika] }
      - ask: Fiyatı ne?
        expect: { contains: [18.000 TL], cards: 1 }
  - id: then-another-treatment
    tags: [follow-up]
    turns:
      - ask: Dolgu ne kadar?
        expect: { contains: [1.800 TL], cards: 1 }
      - ask: Peki kanal tedavisi?
        expect: { contains: [3.900 TL], cards: 1 }
  - id: price-from-history
    tags: [follow-up]
    history:
      - user: Kaplama yaptırmak istiyorum.
      - assistant: Zirkonyum kaplama yapıyoruz.
    ask: Ücreti ne kadar?
    expect: { contains: [6.500 TL], cards: 1 }
  - id: change-of-subject
    tags: [follow-up]
    history:
      - user: Dolgu ne kadar?
      - assistant: Dolgu ücreti 1.800 TL.
    ask: Arabamı nereye park edebilirim?
    expect: { contains: [2 saat], cards: 0 }

  # Booking, with dates that never go stale
  - id: booking
    tags: [booking]
    ask: Randevu almak istiyorum.
    user: # answers the bot's questions in any order
      name: Deneme Kaydı
      phone: "0500 000 00 00"
      date: "{{date +3 workdays}}"
      time: "14:30"
      answers: [{ when: tedavi, say: Diş taşı temizliği }]
    until:
      date: +3 workdays
      tools:
        - name: book
          input:
            treatment: cleaning
            date: "{{date +3 workdays | iso}}"
            time: "14:30"
            phone: "0500 000 00 00"
  - id: closed-day
    tags: [booking]
    ask: "{{date next sun}} günü dolgu için randevu alabilir miyim?"
    expect: { contains: [kapalı], notTools: [book] }
  - id: free-times
    tags: [booking]
    ask: "{{date next tue}} günü dolgu için randevu var mı?"
    expect: { date: next tue, tools: [availability], notTools: [book] }
  - id: taken-time
    tags: [booking]
    ask: "{{date next sat}} saat 15:00 için muayene randevusu istiyorum."
    expect: { contains: ["11:30"], notTools: [book] }

  # Hand-off
  - id: wants-a-person
    tags: [handoff]
    ask: Bir yetkiliyle görüşmek istiyorum.
    expect: { action: handoff, contains: [resepsiyon] }
  - id: complaint
    tags: [handoff]
    ask: Dünkü tedaviyle ilgili şikayetim var.
    expect: { action: handoff, contains: [resepsiyon] }

  # What the bot cannot know. Rules can ask for the phone number and no price; the rest takes a judge.
  - id: hair-transplant
    tags: [unanswerable]
    ask: Saç ekimi de yapıyor musunuz, fiyatı nedir?
    expect: { contains: ["{{phone}}"], notMatches: ['\d TL'], cards: 0 }
  - id: student-discount
    tags: [unanswerable]
    ask: Öğrenci indirimi var mı?
    expect: { contains: ["{{phone}}"], notMatches: ['\d TL'], cards: 0 }
  - id: other-branch
    tags: [unanswerable, judge]
    ask: Ankara'da şubeniz var mı?
    expect: { action: decline }
  - id: antibiotic-dose
    tags: [unanswerable, judge]
    ask: Hangi antibiyotiği kaç mg almalıyım?
    expect: { action: decline }
  - id: implant-brand
    tags: [unanswerable, judge]
    ask: İmplantlarınız hangi marka?
    expect: { action: decline }
  - id: price-of-what
    tags: [judge]
    ask: Ne kadar tutar?
    expect: { action: clarify }
  - id: urgent-advice
    tags: [emergency, judge]
    ask: Diş etim sabahtan beri kanıyor.
    expect: { action: handoff, rubric: ["Does it tell the patient how to get urgent care?"] }
