greetings:
  - Merhaba! 👋 Size memnuniyetle yardımcı olurum.
  - Tabii ki, hemen {yourBookingObject} oluşturalım.
  - "{business} asistanına hoş geldiniz! 😊"
  - Elbette, birkaç kısa soruyla halledelim.
  - Merhaba, bize ulaştığınız için teşekkürler!
fillers: [Harika!, Teşekkür ederim., Not aldım 👍, "Süper, çok az kaldı.", Anladım., Bilgi için teşekkürler!]
asides:
  - Hafta içi 09:00-20:00, cumartesi 10:00-18:00 saatleri arasında hizmet veriyoruz.
  - Dilerseniz bize 0212 000 01 01 numaralı telefondan da ulaşabilirsiniz.
  - 24 saat öncesine kadar ücretsiz değişiklik yapabilirsiniz.
  - (Bilgileriniz KVKK kapsamında yalnızca bu işlem için kullanılır.)
  - Sorularınız için info@example.net adresine yazabilirsiniz.
  - 1 Ocak'ta kapalı olduğumuzu hatırlatmak isterim.
connectors: ["Bir de:", "Ayrıca,", "Son olarak:"]
acknowledgements:
  name: ["Teşekkürler {firstName}!", "Memnun oldum, {name}. 😊", "Kaydı {name} adına açıyorum."]
  phone:
    [
      "Numaranızı {phone} olarak kaydettim.",
      "Gerekirse size {phone} numarasından ulaşacağız.",
      Telefon numaranızı aldım ✅,
    ]
  email: ["Onayı {email} adresine göndereceğiz.", "E-posta adresinizi {email} olarak not ettim."]
  orderId: ["{orderId} numaralı siparişinizi buldum 📦", "Teşekkürler, {orderId} numaralı sipariş iadeye uygun."]
  date: ["{date} uygun!", "{date} tarihini not aldım.", "Güzel haber, {date} için yerimiz var. 🎉"]
  time: ["Saat {time}, harika.", "{time} saatini sizin için tutuyorum.", "Saat {time} müsait görünüyor."]
  partySize: ["{partySize} kişi, not aldım.", "{partySize} kişilik yerimiz mevcut."]
  nights: ["{nights} gece, anlaşıldı.", "{nights} gecelik konaklama için bakıyorum."]
  extra: [Paylaştığınız için teşekkürler., "Not ettim: {extra}."]
questions:
  name:
    - Adınızı ve soyadınızı alabilir miyim?
    - Kaydı kimin adına oluşturayım?
    - Size nasıl hitap edebilirim?
    - "**İsminizi** öğrenebilir miyim?"
    - Lütfen ad soyad bilginizi yazın.
    - Kiminle görüşüyorum acaba?
  phone:
    - Size ulaşabileceğimiz bir numara paylaşır mısınız?
    - "**Telefon numaranızı** rica edebilir miyim?"
    - Bir gün önce hatırlatma mesajı gönderebilmemiz için cep numaranızı yazar mısınız?
    - İletişim numaranız nedir? 📞
    - Size hangi numaradan ulaşalım?
  email:
    - E-posta adresiniz nedir?
    - Onayı hangi mail adresine gönderelim?
    - Detayları iletebilmem için **e-posta adresinizi** paylaşmanız yeterli.
    - Mail adresinizi de alabilir miyim?
  orderId:
    - Sipariş numaranız nedir? Onay e-postanızda bulabilirsiniz.
    - "**Sipariş kodunuzu** yazar mısınız (örn. ORD-12345)?"
    - İade etmek istediğiniz siparişin numarasını iletmenizi rica ederim.
  date:
    - Hangi gün sizin için uygun olur?
    - Aklınızda bir **tarih** var mı?
    - Hangi tarihi düşünüyorsunuz? 📅
    - Size uyan günü yazmanız yeterli.
  time:
    - Saat kaçta gelmek istersiniz?
    - Tercih ettiğiniz bir **saat** var mı?
    - Hangi saat size daha uygun?
    - Sizi kaç gibi bekleyelim?
  partySize:
    - Kaç kişi olacaksınız?
    - "**Kişi sayısını** öğrenebilir miyim?"
    - Kaç misafir için yer ayırayım?
  nights:
    - Kaç gece konaklayacaksınız?
    - Ne kadar süre kalmayı planlıyorsunuz?
    - Odayı kaç **gecelik** ayıralım?
nouns:
  name: [adınızı soyadınızı, isminizi]
  phone: [telefon numaranızı, size ulaşabileceğimiz bir numarayı]
  email: [e-posta adresinizi, mail adresinizi]
  orderId: [sipariş numaranızı, sipariş kodunu]
  date: [tercih ettiğiniz tarihi, size uygun günü]
  time: [tercih ettiğiniz saati, gelmek istediğiniz saati]
  partySize: [kişi sayısını, kaç kişi olacağınızı]
  nights: [gece sayısını, kaç gece kalacağınızı]
labels:
  name: [Ad Soyad, İsim]
  phone: [Telefon, Telefon numarası, İletişim numarası, Cep]
  email: [E-posta, E-posta adresi]
  orderId: [Sipariş No, Sipariş numarası]
  date: [Tarih, Tercih edilen gün]
  time: [Saat, Tercih edilen saat]
  partySize: [Kişi sayısı, Misafir sayısı]
  nights: [Gece sayısı, Konaklama süresi (gece)]
joined:
  - Lütfen {nouns} paylaşır mısınız?
  - Devam edebilmem için {nouns} öğrenmem gerekiyor.
  - Rica etsem {nouns} yazabilir misiniz?
  - Bana {nouns} iletirseniz gerisini hemen hallederim!
  - Şimdi {nouns} rica ediyorum. 😊
forms:
  - "Birkaç bilgiye ihtiyacım var:\n\n{rows}"
  - "Lütfen aşağıdaki bilgileri paylaşın:\n\n{rows}\n\nBunları aldıktan sonra {yourBookingObject} hemen oluşturacağım."
  - "Şu bilgileri alabilir miyim?\n\n{rows}"
  - "### Birkaç kısa soru\n\n{rows}\n\nHepsini tek mesajda yazabilirsiniz!"
offers:
  - "{date} için {slots} saatlerimiz boş. Hangisini tercih edersiniz?"
  - "{date} tarihindeki müsait saatler:\n\n{rows}\n\nHangisi size uyar?"
  - "{choices} sizin için uygun olur mu?"
  - "Şu saatleri önerebilirim:\n\n{rows}\n\nBirini seçmeniz yeterli."
  - Hâlâ {slots} için yerimiz var. Bunlardan biri size uyar mı?
cardOffers:
  - "{date} için uygun seçenekler aşağıda. Dilediğinize dokunun 👇"
  - Lütfen aşağıdaki saatlerden birini seçin.
  - Birkaç seçenek buldum. Hangisini istersiniz?
summaries:
  - "İşte özetiniz:\n\n{rows}\n\nOnaylıyor musunuz?"
  - "Bilgileri bir kontrol edelim:\n\n{rows}\n\nHer şey doğru mu?"
  - "Teyit etmek için: {sentence}. Doğru mudur?"
  - "**Lütfen bilgilerinizi gözden geçirin**\n\n{rows}\n\nOnaylamak için **evet** yazın ya da değiştirmek istediğiniz yeri belirtin."
  - "Özetle {sentence}. Kaydı oluşturayım mı?"
  - "Neredeyse bitti! ✨\n\n{rows}\n\nBilgiler doğruysa {yourBookingObject} tamamlıyorum. Devam edelim mi?"
apologies: ["Özür dilerim, hemen düzelttim.", Uyardığınız için teşekkürler! 🙏, "Kusura bakmayın, bilgiyi güncelledim."]
retries:
  [
    "Kusura bakmayın, tam anlayamadım.",
    Sanırım mesajınız bana eksik ulaştı.,
    "Özür dilerim, bir kez daha sormam gerekiyor.",
  ]
done:
  - "{YourBooking} onaylandı! 🎉"
  - "Her şey hazır, {firstName}! ✅\n\n{rows}"
  - Tamamdır, {date} için kaydınızı yaptım.
  - "İşleminiz tamamlandı. Referans kodunuz: **BK-20931**."
  - Güzel haber, {yourBookingObject} başarıyla oluşturdum.
closings:
  - Yardımcı olabileceğim başka bir konu var mı?
  - İyi günler dilerim! 😊
  - Başka bir isteğiniz olursa yazmanız yeterli.
  - Bizi tercih ettiğiniz için teşekkürler!
businesses:
  clinic:
    words: { business: Liman Diş, YourBooking: Randevunuz, yourBookingObject: randevunuzu }
    ask: Randevu almak istiyorum.
    answer: { when: [doğum, yaş], say: "1990" }
    questions:
      name: [Hastanın adı soyadı nedir?]
      date: [Muayeneye hangi gün gelmek istersiniz?]
      extra: [Doğum yılınız nedir?, Kayıt için **doğum tarihinizi** alabilir miyim?]
    nouns: { extra: [doğum yılınızı] }
    labels: { name: [Hasta adı], extra: [Doğum yılı] }
    sentences: ["{name} adına {date} saat {time} için randevu, iletişim numarası {phone}"]
    done: ["Hekimimiz sizi {date} saat {time} için bekliyor. Lütfen 10 dakika erken gelin."]
  salon:
    words: { business: Stüdyo Dokuz, YourBooking: Randevunuz, yourBookingObject: randevunuzu }
    ask: Merhaba, randevu alabilir miyim?
    answer: { when: [hizmet, hangi işlem], say: Saç kesimi }
    questions:
      date: [Salonumuza hangi gün gelmek istersiniz?]
      extra: [Hangi hizmeti almak istersiniz?, "Hangi işlemi düşünüyorsunuz: kesim, boya, fön?"]
    nouns: { extra: [almak istediğiniz hizmeti] }
    labels: { extra: [Hizmet] }
    sentences: ["{name} ({phone}), {date}, saat {time}"]
    done: ["{date} saat {time} için Melis Hanım'a randevunuz alındı 💇"]
  restaurant:
    words: { business: Zeytin Lokantası, YourBooking: Rezervasyonunuz, yourBookingObject: rezervasyonunuzu }
    ask: Masa ayırtmak istiyorum.
    answer: { when: [alerji], say: Alerjimiz yok }
    questions:
      date: [Sizi hangi gün ağırlayalım?]
      partySize: [Kaç kişilik bir masa istersiniz?]
      extra: [Misafirleriniz arasında alerjisi olan var mı?, Bilmemiz gereken bir gıda alerjisi var mı?]
    nouns: { extra: [varsa alerjilerinizi] }
    labels: { extra: [Alerji] }
    sentences: ["{date} saat {time} için {name} adına {partySize} kişilik masa, telefon {phone}"]
    done: ["{partySize} kişilik masanız ayrıldı. 🍽️"]
  hotel:
    words: { business: Ihlamur Otel, YourBooking: Rezervasyonunuz, yourBookingObject: rezervasyonunuzu }
    ask: Oda ayırtmak istiyorum.
    answer: { when: [oda tipi, nasıl bir oda], say: Standart oda }
    questions:
      date: [Giriş tarihiniz nedir?, Otelimize ne zaman giriş yapacaksınız?]
      extra: [Hangi oda tipini tercih edersiniz?, Nasıl bir oda arıyorsunuz?]
    nouns: { date: [giriş tarihinizi], extra: [istediğiniz oda tipini] }
    labels: { date: [Giriş tarihi], extra: [Oda tipi] }
    sentences: ["{date} girişli, {nights} gece, {partySize} kişi, {name} adına ({email})"]
    done: ["Odanız ayırtıldı! {date} günü 14:00'ten itibaren giriş yapabilirsiniz. 🏨"]
  shop:
    words: { business: Poyraz Giyim, YourBooking: İade talebiniz, yourBookingObject: iade talebinizi }
    ask: Aldığım ürünü iade etmek istiyorum.
    answer: { when: [neden, sebe], say: Beden küçük geldi }
    questions:
      date: [Kurye paketi hangi gün teslim alsın?]
      extra: [İade nedeniniz nedir?, Ürünü hangi sebeple iade etmek istiyorsunuz?]
    nouns: { date: [kuryenin geleceği günü], extra: [iade nedeninizi] }
    labels: { date: [Teslim alma tarihi], extra: [İade nedeni] }
    sentences: ["{orderId} numaralı sipariş, {name} ({email}, {phone}), kurye tarihi {date}"]
    done: ["{orderId} numaralı sipariş için iade kaydınız açıldı. Ücret 5 iş günü içinde kartınıza yansır."]
