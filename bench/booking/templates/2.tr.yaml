greetings:
  - Selamlar! ✨ {business} olarak size yardımcı olmaktan mutluluk duyarız.
  - Seve seve! Adım adım ilerleyelim.
  - Doğru yerdesiniz! 🙌
  - İyi günler, ben {business} dijital asistanıyım. İşleminizi buradan yapabiliriz.
  - Hay hay, bir dakikanızı bile almayacak.
fillers:
  [
    Çok sağ olun!,
    "Şahane, kaydettim.",
    "Peki, yazdım. ✍️",
    Eksik olmayın.,
    "Mükemmel, bitmek üzere!",
    Bu çok yardımcı oldu.,
  ]
asides:
  - "💡 *İpucu: Danışmamız 08.00-18.00 arasında 0216 000 02 02'den yanıt veriyor.*"
  - Hafta içi her gün 08:30'da açıyoruz.
  - WhatsApp'ı mı tercih edersiniz? Hattımız 0555 000 09 99.
  - Şimdi ödeme almıyoruz; yalnızca gelinmeyen durumlarda 150 TL kesiliyor.
  - Merak etmeyin, tarihi ve saati sonradan değiştirebilirsiniz.
  - Aydınlatma metnimize [example.net/kvkk](https://example.net/kvkk) adresinden ulaşabilirsiniz.
connectors: ["Yeri gelmişken:", "İkinci olarak:", "Bu arada,"]
acknowledgements:
  name: ["Tanıştığımıza sevindim {firstName}! 🌟", "Sayın {name}, teşekkür ederiz.", "Tamam, {name} olarak yazdım."]
  phone: ["{phone} sisteme eklendi.", "Hatırlatmalar {phone} numarasına gelecek.", Numara kaydedildi. 📱]
  email: ["{email} sisteme eklendi.", "Gelişmeleri {email} adresinden takip edebilirsiniz."]
  orderId: ["{orderId} önümde, 2 Ocak'ta teslim edilmiş.", "{orderId} kodlu sipariş bulundu ✔️"]
  date: ["{date} oldukça sakin görünüyor.", "Takvimde {date} gününe bakıyorum. 🗓️", "{date} için şanslısınız!"]
  time: ["Sizi şimdilik {time} için yazdım.", "{time} 10 dakika boyunca size ayrıldı ⏳", "Peki, {time}."]
  partySize: ["{partySize} kişiyi rahatlıkla ağırlarız.", "Toplam {partySize} kişi."]
  nights: ["Yani {nights} gece.", "Peki, {nights} gece üzerinden ilerliyorum."]
  extra: [Bunu bilmem iyi oldu!, "{extra}, anlaşıldı."]
questions:
  name:
    - Öncelikle sizi tanıyalım, adınız nedir?
    - Hangi isimle kaydedelim?
    - Sakıncası yoksa **tam adınızı** söyler misiniz?
    - Kayıt kimin üzerine olacak?
    - Adınızı kimlikte yazdığı gibi girmenizi rica ediyorum.
    - İsim neydi acaba?
  phone:
    - Bir değişiklik olursa hangi cep numarasına mesaj atalım?
    - Başında sıfır olacak şekilde **telefonunuzu** yazıverin.
    - Size telefonla nasıl ulaşabiliriz?
    - Sırada irtibat numaranız var.
    - Kayda ekleyebileceğim bir GSM numaranız var mı?
  email:
    - Sık kullandığınız bir e-postanız var mı?
    - Size onay göndermek isterim; hangi **e-posta adresini** kullanayım?
    - Mailinizi bırakın, her şeyi oraya göndereyim.
    - Peki ya e-postanız?
  orderId:
    - Sipariş numarası elinizin altında mı? İrsaliyenin üzerinde yazıyor.
    - Hangi **siparişle** ilgili? Numarası yeterli.
    - Alışverişinizi bulabilmem için sipariş referansı lazım.
  date:
    - Hangi güne yazayım sizi?
    - Özellikle istediğiniz bir **gün** bulunuyor mu?
    - İstediğiniz tarihi söyleyin, takvime bakayım.
    - Hangi güne bakalım? Haftanın her günü açığız.
  time:
    - Aşağı yukarı saat kaç düşünüyorsunuz?
    - Sizin için ideal **saat dilimi** hangisi?
    - Sabah mı, öğleden sonra mı? Tam saati de yazabilirsiniz.
    - Size uyan saati bildirmenizi rica ederim.
  partySize:
    - Grubunuz kaç kişiden oluşuyor?
    - Çocuklar dahil toplam kaç **kişisiniz**?
    - Kaç kişilik düşünelim?
  nights:
    - Kaç gecelik bir tatil planlıyorsunuz? 🌙
    - "**Konaklama süreniz** ne kadar olacak?"
    - Bizimle ne kadar kalacaksınız?
nouns:
  name: [ad ve soyadınızı, kayıt için bir isim]
  phone: [cep telefonunuzu, irtibat numaranızı]
  email: [e-postanızı, geçerli bir mail adresi]
  orderId: [sipariş referansınızı, siparişinizin numarasını]
  date: [hangi günü istediğinizi, düşündüğünüz tarihi]
  time: [saat kaçı istediğinizi, saat tercihinizi]
  partySize: [grubunuzdaki kişi sayısını, kaç kişi geleceğinizi]
  nights: [konaklama sürenizi, kaç gece istediğinizi]
labels:
  name: [Adınız Soyadınız, Müşteri, Kayıt sahibi]
  phone: [Tel, GSM, İrtibat telefonu]
  email: [Mail, E-postanız]
  orderId: [Sipariş kodu, Sipariş referansı]
  date: [Gün, İstenen tarih]
  time: [Başlangıç saati, Saat tercihi]
  partySize: [Kişi, Konuk sayısı]
  nights: [Gece, Kalınacak gece sayısı]
joined:
  - Zahmet olmazsa {nouns} söyler misiniz?
  - Geriye yalnızca {nouns} almak kaldı.
  - Sıradaki adımda {nouns} isteyeceğim. 🙏
  - Eğer {nouns} yazarsanız kalanını ben hallederim.
  - İlerleyebilmemiz için {nouns} belirtmeniz gerekmektedir.
forms:
  - "Kaydı kesinleştirmek için şunları gönderin:\n\n{rows}"
  - "Sizden hâlâ beklediklerim 👇\n\n{rows}\n\nAcelesi yok!"
  - "**Sonraki adım: bilgileriniz**\n\nLütfen doldurunuz:\n\n{rows}"
  - "Birkaç şey daha kaldı, sonra bitiyor:\n\n{rows}\n\nYanıtınız gelir gelmez müsaitliğe bakacağım."
offers:
  - "{date} için takvime baktım, şunlar boş:\n\n{rows}\n\nTercihiniz?"
  - "O gün {slots} açık. İçlerinden hoşunuza giden var mı?"
  - "08:00 maalesef az önce doldu ama {choices} verebilirim. Ne dersiniz?"
  - "**Uygun saatler** ⏰\n\n{rows}\n\nİstediğiniz saati yazarak yanıtlayın."
  - "{date} günü {choices} seçenekleriniz var. Kararınızı bekliyorum!"
cardOffers:
  - "{date} günü bu saatler sizi bekliyor ⬇️"
  - Devam etmek için bir seans seçiniz.
  - Boş yerlere göz atıp beğendiğinizi söyleyin!
summaries:
  - "Kaydetmeden önce kısa bir özet:\n\n{rows}\n\nHer şey yolunda mı?"
  - "## {YourBooking}\n\n{rows}\n\nBu şekilde kesinleştirmemi ister misiniz?"
  - "Elimdeki bilgiler şöyle: {sentence}. Doğru anlamış mıyım?"
  - "Şu ana kadar aldıklarım 📋\n\n{rows}\n\nOnay verirseniz işleme alıyorum; hatalı bir yer varsa söyleyin."
  - "Toparlarsak {sentence}. Onayınızı alabilir miyim?"
  - "Henüz kayıt oluşturmadım. Şu bilgileri son bir kez kontrol eder misiniz?\n\n{rows}"
apologies:
  ["Pardon, benim hatam! Düzeltildi.", "İyi yakaladınız, değiştirdim.", "Çok haklısınız, karışıklık için özür dilerim."]
retries:
  [
    "Hay aksi, kaydederken bir sorun çıktı.",
    "Affedersiniz, mesajınızın bir kısmını kaçırmışım.",
    Sistemimiz o bilgiyi almamış.,
  ]
done:
  - İşte bu kadar, sizi takvime ekledim! 🥳
  - "✅ **Onaylandı!**\n\n{rows}"
  - "Başarılı! {date} için {yourBookingObject} kesinleştirdim."
  - "{YourBooking} sisteme işlendi {firstName}. Onay mesajınız yolda."
  - Hepsini hallettim. Onay kodunuz 7H2K9.
closings:
  - Aklınıza takılan başka bir şey?
  - Kendinize iyi bakın, görüşmek üzere! 👋
  - Bir gün önce hatırlatma göndermemi ister misiniz?
  - Planlarınız değişirse buradan haber verin.
businesses:
  clinic:
    words: { business: Çınar Polikliniği, YourBooking: Muayene randevunuz, yourBookingObject: muayenenizi }
    ask: Yakın zamanda doktora görünebilir miyim?
    answer: { when: [sigorta], say: Sigortam yok }
    questions:
      name: [Muayene kimin için? Ad soyad rica edeyim.]
      extra: [Özel sağlık sigortanız bulunuyor mu?, Hangi **sigorta şirketiyle** çalışıyorsunuz?]
    nouns: { extra: [sigorta durumunuzu] }
    labels: { name: [Hasta], extra: [Sigorta] }
    sentences: ["{name}, {date} saat {time}, Dr. Selin Aksoy, telefon {phone}"]
    done: ["Dr. Selin Aksoy {date} saat {time} itibarıyla sizi bekliyor olacak. 🩺"]
  salon:
    words: { business: Kadife Kuaför, YourBooking: Randevunuz, yourBookingObject: randevunuzu }
    ask: Saçımı yaptırmak istiyorum.
    answer: { when: [kuaför, stilist], say: Fark etmez }
    questions:
      extra: [Özellikle istediğiniz bir kuaförümüz var mı?, Hangi **stilistle** çalışmak istersiniz?]
    nouns: { extra: [stilist tercihinizi] }
    labels: { extra: [Stilist] }
    sentences: ["{name} için {date} saat {time}, 45 dakikalık seans (650 TL), mesajlar {phone} numarasına"]
    done: ["Koltuğunuz saat {time} için hazır olacak. Sizi görmek için sabırsızlanıyoruz! ✂️"]
  restaurant:
    words: { business: Yeşil Avlu, YourBooking: Masa rezervasyonunuz, yourBookingObject: masanızı }
    ask: Boş masanız var mı? Yer ayırtacaktım.
    answer: { when: [teras, oturma], say: İçeride }
    questions:
      time: [Yemeğe kaçta oturmak istersiniz?]
      extra: ["İçeride mi oturmak istersiniz, terasta mı?", Oturma düzeni için bir tercihiniz var mı?]
    nouns: { extra: [oturma tercihinizi] }
    labels: { extra: [Oturma yeri] }
    sentences: ["{name} ismine ({phone}) {date} saat {time}, {partySize} kişi"]
    done: ["{date} için {partySize} kişilik yerinizi ayırdık. Şimdiden afiyet olsun!"]
  hotel:
    words: { business: Körfez Konak, YourBooking: Konaklamanız, yourBookingObject: konaklamanızı }
    ask: Merhaba, konaklama için yer bakıyorum.
    answer: { when: [kahvaltı], say: Sadece oda }
    questions:
      date: [Tatiliniz ne zaman başlıyor?, Hangi gün giriş yapmayı planlıyorsunuz?]
      extra: [Günlük 300 TL farkla kahvaltı eklemek ister misiniz?, "**Kahvaltı** dahil olsun mu?"]
    nouns: { date: [varış tarihinizi], extra: [kahvaltı isteyip istemediğinizi] }
    labels: { date: [Varış tarihi], extra: [Kahvaltı] }
    sentences: ["{partySize} yetişkin, giriş {date}, {nights} gece, misafir {name}, onay adresi {email}"]
    done: ["Sizi {date} günü ağırlamayı dört gözle bekliyoruz. Rezervasyon numaranız 55120."]
  shop:
    words: { business: Çam Sepeti, YourBooking: İadeniz, yourBookingObject: iadenizi }
    ask: Bir ürünü geri göndermek istiyorum, iade başlatalım.
    answer: { when: [para iadesi, hediye çeki], say: Para iadesi }
    questions:
      date: [Kargo görevlisi için hangi gün evde olursunuz?]
      extra: ["Para iadesi mi istersiniz, hediye çeki mi?", "**Para iadesi** mi yapalım, değişim mi?"]
    nouns: { date: [kargonun alınacağı günü], extra: [para iadesi mi değişim mi istediğinizi] }
    labels: { date: [Kargo günü], extra: [Para iadesi / değişim] }
    sentences: ["{orderId} kodlu sipariş {date} günü alınacak, müşteri {name}, {phone}, {email}"]
    done: ["Kargo {date} için ayarlandı, etiketi e-postanıza gönderdim. 📦"]
