greetings:
  - Tabii, size bu konuda yardımcı olabilirim.
  - Merhabalar! {business} ile iletişime geçtiğiniz için teşekkür ederiz. 😊
  - Hiç sorun değil, hemen ilgileniyorum.
  - Hoş geldiniz! Hadi başlayalım.
fillers: [Teşekkürler!, "Çok iyi, sağ olun.", Anlaşıldı., "Harika, devam edelim! 👌"]
asides:
  - Bilginize, çalışma saatlerimiz 10:00–19:00 (pazar kapalı).
  - "Acil bir durum mu var? Ekibimize **0312 000 03 03** üzerinden erişebilirsiniz."
  - Bilgileriniz üçüncü kişilerle paylaşılmaz.
  - İptaller bir önceki gün 18:00'e kadar ücretsizdir.
connectors: ["Ek olarak:", "Ve son soru:"]
acknowledgements:
  name: ["Teşekkür ederim {name}.", "Merhaba {firstName}! 👋"]
  phone: ["{phone} iletişim numaranız olarak eklendi."]
  email: ["E-postanız ({email}) kayda alındı."]
  orderId: ["{orderId} numaralı siparişi görüntülüyorum."]
  date: ["{date} gayet güzel.", "{date} için hâlâ boşluğumuz bulunuyor."]
  time: ["Saat {time} sorun olmaz."]
  partySize: ["Tamamdır, {partySize} kişi."]
  nights: ["Güzel, {nights} gecelik bir konaklama."]
  extra: [Bunu notlara ekliyorum.]
questions:
  name:
    - Başlamadan önce adınızı öğrenebilir miyim?
    - Kaydınız için **isim ve soyisminizi** paylaşabilir misiniz?
    - Gelecek kişinin adı soyadı nedir?
    - Ad ve soyad bilgilerinizi iletiniz.
  phone:
    - Sistemde hangi telefon numarası kayıtlı olsun?
    - Bir **cep telefonu numarası** bırakabilir misiniz?
    - Gerekirse sizi hangi numaradan arayalım?
    - İşlemi tamamlamak için telefon numaranıza da ihtiyacım var.
  email:
    - Bilgilerin hangi **e-posta adresine** gitmesini istersiniz?
    - E-postanızı yazabilir misiniz?
    - Fatura için bir e-posta adresi gerekiyor.
  orderId:
    - Bana **sipariş numarasını** bulabilir misiniz?
    - Faturanızda hangi sipariş numarası yazıyor?
    - Kontrol edebilmem için sipariş ID'nizi giriniz.
  date:
    - Hangi tarih için planlıyorsunuz?
    - Düşündüğünüz belirli bir **gün** var mı?
    - Hangi gün için müsaitlik kontrolü yapayım?
    - Lütfen istediğiniz tarihi belirtin (GG.AA.YYYY).
  time:
    - Saat kaça ayarlayayım?
    - Saat konusunda bir tercihiniz var mı?
    - Programınıza hangi **saat** uyuyor?
  partySize:
    - Kaç misafir bekliyorsunuz?
    - Kaç kişi olarak not edeyim?
    - Toplam **kişi sayısı** nedir?
  nights:
    - Kaç gece için rezervasyon istersiniz?
    - Konaklamanız kaç gün sürecek?
nouns:
  name: [isim ve soyisminizi]
  phone: [bir cep numarası, telefon bilginizi]
  email: [kullanmak istediğiniz e-postayı]
  orderId: [faturadaki sipariş numarasını]
  date: [istediğiniz tarihi, hangi günün uygun olduğunu]
  time: [istediğiniz saati]
  partySize: [toplam kişi sayısını]
  nights: [kalış sürenizi]
labels:
  name: [İsim Soyisim, Ad-Soyad]
  phone: [Cep telefonu, Telefon No]
  email: [E-mail]
  orderId: [Sipariş ID, Sipariş]
  date: [Talep edilen tarih, Tarih]
  time: [Talep edilen saat, Saat]
  partySize: [Toplam kişi, Kişi adedi]
  nights: [Kalış süresi, Toplam gece]
joined:
  - Mümkünse {nouns} iletebilir misiniz?
  - Devam etmeden önce {nouns} almam lazım.
  - Bu aşamada {nouns} öğrenmek isterim.
  - Hazır olduğunuzda {nouns} gönderebilirsiniz.
forms:
  - "İşleme devam edebilmek için aşağıdaki bilgileri iletiniz:\n\n{rows}"
  - "Sizden biraz daha bilgi almam gerekiyor:\n\n{rows}\n\nTeşekkürler! 🙏"
  - "Şunları belirtebilir misiniz:\n\n{rows}"
offers:
  - "{date} tarihinde aşağıdaki saatler uygundur:\n\n{rows}\n\nLütfen tercihinizi bildirin."
  - Sizi {choices} saatine alabilirim. Biri olur mu?
  - "Güncel müsaitlik durumu:\n\n{rows}\n\nHangi saati ayırayım?"
  - "{slots} saatlerinde boşluk var. Bir tercihiniz var mı?"
cardOffers: [Müsait saatleri aşağıda görebilirsiniz., Bunlardan hangisi sizin için daha elverişli?]
summaries:
  - "**{business} — detaylar**\n\n{rows}\n\nBu bilgilerin doğruluğunu onaylar mısınız?"
  - "Tamamlamadan önce lütfen inceleyin:\n\n{rows}\n\nDevam etmek mi istersiniz, yoksa değişiklik yapmak mı?"
  - "Özetleyecek olursam: {sentence}. Bu haliyle gönderebilir miyim?"
  - "Teşekkürler! Bendeki bilgiler şu şekilde:\n\n{rows}\n\nSizce de eksiksiz mi?"
apologies: [Hata için özür dilerim. Güncel hali aşağıda., Düzelttim! 👍]
retries: ["Üzgünüm, bunu işleyemedim.", Bir kez daha deneyelim.]
done:
  - "{YourBooking} başarıyla oluşturulmuştur! ✅"
  - "Harika, her şey onaylandı.\n\n{rows}"
  - "{firstName}, {yourBookingObject} tamamladım."
  - "Kaydınız hazır! Referans: #88412."
closings: [Bugün başka nasıl yardımcı olabilirim?, Keyifli bir gün dileriz!, Sorularınız olursa çekinmeden yazın.]
businesses:
  clinic:
    words: { business: Çayır Fizyoterapi, YourBooking: Randevunuz, yourBookingObject: randevunuzu }
    ask: Dizim için randevuya ihtiyacım var.
    answer: { when: [ilk kez, ilk ziyaret, daha önce], say: İlk kez geliyorum }
    questions:
      extra: [Kliniğimize ilk kez mi geliyorsunuz?, Daha önce bize gelmiş miydiniz?]
    nouns: { extra: [daha önce gelip gelmediğinizi] }
    labels: { extra: [İlk ziyaret] }
    sentences: ["{date} saat {time}, hasta {name}, telefon {phone}"]
    done: ["Randevunuz {date} saat {time} olarak ayarlandı."]
  salon:
    words: { business: Sedef Tırnak, YourBooking: Randevunuz, yourBookingObject: randevunuzu }
    ask: Randevu oluşturabilir miyiz?
    answer: { when: [manikür, hizmet], say: Manikür }
    questions:
      extra: ["Manikür için mi, pedikür için mi?", Hangi hizmetimizden yararlanacaksınız?]
    nouns: { extra: [hizmet türünü] }
    labels: { extra: [Hizmet] }
    sentences: ["{date}, saat {time} için {name} adına kayıt, telefon {phone}"]
    done: ["Sizi {date} saat {time} için listeye yazdık. 💅"]
  restaurant:
    words: { business: Mavi İncir, YourBooking: Rezervasyonunuz, yourBookingObject: rezervasyonunuzu }
    ask: Akşam yemeği için rezervasyon yaptırmak istiyorum.
    answer: { when: [kutlama, özel bir], say: Yıldönümü }
    questions:
      extra: [Bir kutlama söz konusu mu?, Özel bir vesileyle mi geliyorsunuz?]
    nouns: { extra: [varsa kutlama bilgisini] }
    labels: { extra: [Kutlama] }
    sentences: ["{date} saat {time}, {partySize} kişi, {name} adına, telefon {phone}"]
    done: ["{partySize} kişilik rezervasyonunuz kesinleşti. 🥂"]
  hotel:
    words: { business: Otel Şafak, YourBooking: Rezervasyonunuz, yourBookingObject: rezervasyonunuzu }
    ask: Oda rezervasyonu yapabilir miyim?
    answer: { when: [yatak], say: Çift kişilik yatak }
    questions:
      date: [Hangi tarihte giriş yapacaksınız?]
      extra: ["Tek büyük yatak mı istersiniz, iki ayrı yatak mı?"]
    nouns: { extra: [yatak tercihinizi] }
    labels: { date: [Check-in tarihi], extra: [Yatak tipi] }
    sentences: ["giriş {date}, {nights} gece, {partySize} misafir, {name} için, e-posta {email}"]
    done: ["Konaklamanız onaylandı, ayrıntılar gelen kutunuzda."]
  shop:
    words: { business: Derli Toplu, YourBooking: İade işleminiz, yourBookingObject: iade işleminizi }
    ask: Siparişimi iade edeceğim.
    answer: { when: [ürünün durumu, açıldı], say: Paket açılmadı }
    questions:
      date: [Ürünü hangi tarihte adresinizden alabiliriz?]
      extra: [Ürünün durumu nasıl?, Paket açıldı mı?]
    nouns: { extra: [ürünün durumunu] }
    labels: { date: [Alım günü], extra: [Ürünün durumu] }
    sentences: ["sipariş {orderId}, alım {date}, iletişim {name} ({phone}, {email})"]
    done: ["İade talebiniz kabul edildi. 📦"]
