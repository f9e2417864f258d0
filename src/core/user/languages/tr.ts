import type { Language } from "./language.ts";

// Diacritics are ignored, so [iu] covers ı, i, u and ü.
const YOUR = "n[iu]z";
const PARTICLE = "m[iu](y[iu][mz]|s[iu]n([iu]z)?|d[iu]r|yd[iu](n[iu]z|m|n)?)?";
const MONTH = "(ocak|şubat|mart|nisan|mayıs|haziran|temmuz|ağustos|eylül|ekim|kasım|aralık)";
const GIVE =
  "(yaz|söyle|belirt|paylaş|ilet|gir|gönder|bildir|seç|ver|doldur|tuşla|bırak|ekle|tekrarla|doğrula|açıkla|anlat|yükle|(teyit|tarif|tekrar|kontrol) e[td])";
const PEOPLE = "(kişi|misafir|konuk|yetişkin|yolcu|katılımcı|bilet|koltuk)";
const TASK = "(randevu|rezervasyon|sipariş|iade|iptal|değişim|değişiklik|işlem|bilet|masa|oda|kay[ıd]t?)";
const OWN_TASK = `((randevu|rezervasyon|sipariş|iade|iptal|değişim|değişikliğ|işlem|bilet|masa|oda|kayd|yer|muayene|konaklama)(l[ae]r)?[iu]?${YOUR}[iu]?|(iade|iptal|değişim|değişiklik) (talebiniz|işlemi|kaydı)~|randevu(yu|n|nu)?|rezervasyon(u|un|unu)?)`;
const PASSIVE_DONE =
  "(oluşturul|açıl|işlen|onaylan|tamamlan|yapıl|alın|ayrıl|ayırtıl|ayarlan|kesinleş|kesinleştiril|kaydedil|planlan|güncellen|değiştiril|ertelen|taşın|başlatıl|gerçekleştiril|gerçekleş|(iptal|rezerve|teyit|kabul) edil)([dt][iu]|m[iu]ş(t[iu]r)?)";
const ACTIVE_DONE =
  "(oluştur|onayla|tamamla|yap|yaptır|ayır|ayırt|ayarla|kesinleştir|kaydet|planla|güncelle|değiştir|ertele|taşı|başlat|gerçekleştir|(iptal|rezerve) et)[dt][iu][mk]";
const PROCEED =
  "(oluştur|onayla|tamamla|kesinleştir|ayır|ayırt|ayarla|kayded|kaydet|başlat|ilerle|güncelle|(devam|iptal|rezerve) e[td]|(randevu|rezervasyon|işlem|bilet|kay[ıd]|iade|değişikli)~( d[ae])? (yap|yaptır|al|aç|yaz|taşı|değiştir))";
const WH =
  "(hangi~|kaç(a|ı|ta|tan|tır|ar|ıncı|la|ınız)?|ne|neyi|neye|neler~|nere~|nasıl|neden|niçin|niye|kim|kimi|kime|kimin|kiminle|kimle)";
const DAY = "(gün(ler)?([üie]|[dt]e|den|ün|ün[üe]|ünde|ini)?|gününüz~|tarih(?!çe)~)";
const HOUR = "saat(?!lik)~";

export const tr: Language = {
  isVerbFinal: true,
  misspellings: { lütfen: ["ltf|ltfn|lütfn"], "bir şey": ["bişey|bi şey"] },
  roles: {
    marker: [
      `~[aeiu]${YOUR}~|${PARTICLE}|${WH}|ve|bir|bu|için|ile|var|yok|lütfen|nedir|sizin|~yor~|~m[iu]şt[iu]r|~[lnr]d[iu]m?`,
      "ad|adı|soyad~|isim|telefon~|numara~|e-?posta~|tarih~|saat~|gün~|kişi~|gece~|randevu~|rezervasyon~|sipariş~|merhaba~|teşekkür~|tamam~|uygun~|rica|peki|başka|doğum",
    ],
    dateValue: [
      `(pazartesi|salı|çarşamba|perşembe|cumartesi|cuma|pazar|bugün|yarın|haftaya|\\d\\d? ${MONTH})('~|y?[ae]|[dt][ae]|ki)?( \\d{4})?( (günü|tarih)(n?[dt]?e|nü|ni|li)?)?`,
      "\\d{1,4}[./-]\\d\\d?[./-]\\d{2,4} tarih~|(o|bu|aynı) (gün|tarih)(ü|i|e|[dt]e)?",
    ],
    timeValue: ["saat \\d\\d?([:.]\\d\\d)?('~)?|\\d\\d?[:.]\\d\\d saati~|(o|bu|aynı) saat(i|e|te)?"],
    example: ["örn|ör|örneğin|örnek|mesela"],
    conjunction: [
      "ve|hem de|hem|veya|ya da|yahut|veyahut|(?<!sakıncası )yoksa",
      `(?<=${YOUR} |soyad |isim |tarih |gün )ile(?! ilgili)( birlikte)?`,
    ],
    but: ["ayrıca|bir de|ama|fakat|ancak|lakin"],
    courtesy: [
      `^(çok )?(teşekkür(ler| ederi[mz])|sağ ?olun|merhaba~|memnun oldum|hoş geldiniz|harika|tamam~|anladım|sayın)( (?!~${YOUR}|ad |isim|telefon|tarih|saat|gün)\\w+){0,3}$`,
      "^(çok )?(merhaba~|selam~|sayın|iyi günler|harika|mükemmel|süper|tamam|tamamdır|peki|pekala|tabii?|elbette|memnuniyetle|maalesef|üzgünüm|evet|hayır)( ki| seçim| efendim|( \\w+){1,2} (hanım|bey))?$",
      "^(\\w+ ){1,2}(hanım|bey)$|^(efendim|acaba|lütfen|son olarak|şimdi|öncelikle|o zaman|o halde|mümkünse|rica etsem|zahmet olmazsa|sakıncası yoksa)$",
    ],
    requestVerb: [
      "olarak (ne|neyi|hangisini)|(öğren|al)[ae]bilirse[mk]|öğrenirse[mk]|(bil|öğren)meliy[iu][mz]|(belirtti|paylaştı|iletti|söyledi|verdi)ğiniz takdirde|(?<=konusunda )yardımcı ol(ur|abilir) m[iu]s[iu]n[iu]z|ne yönde~|(söyle|belirt)m[ae]l[iu]s[iu]n[iu]z|gerekenler$|eksikler$|beklediklerim$",
      `(?<=(ad|numara|adres|bilgiler|telefon|ism)[iu]?${YOUR}[iu] )bekliyorum`,
      `(öğren|al|iste|sor|rica ed|teyit ed)y?[ae]bilir ?m[iu]y[iu][mz]|rica (ediyorum|ediyoruz|edeceğim|edeyim)|(?<=.)rica etsem|(?<=${YOUR}[iu] (da |de )?)rica ederi[mz]|alayım$|alalım$|alsam|öğreneyim|(?<=[iu] )(isteyeceğim|almak kaldı)`,
      `${GIVE}(y?[ae]bil)?[aeiu]?r ?m[iu](s[iu]n|yd[iu]n)([iu]z)?`,
      `${GIVE}(y?[ae]bil)?[aeiu]?rs[ae]n([iu]z)?|${GIVE}m[ae]${YOUR}[iu]? (yeterli~|gerek~|rica ~|lazım|mümkün mü|kaldı|halinde|durumunda)`,
      `${GIVE}(y?[iu]ver)?y?[iu]n([iu]z)?(?=$| lütfen| ki| hemen)|(yaz|paylaş|ilet|belirt|seç|söyley)[ae]bilirsiniz$`,
      "ihtiyacı(m|mız) (var~|olacak~|bulun~)|ihtiyaç duyuyoru[mz]|ihtiyacım olan~",
      "(almam|öğrenmem|bilmem)([iu]z)? (gerek~|lazım)|(almak|öğrenmek|sormak|bilmek) ist(iyorum|erim|iyoruz|eriz)|(?<=(tercihiniz|isteğiniz) varsa )(al|öğren)[ae]bilirim$",
      `(?<=(${YOUR}(?<!m[ae]n[iu]z)|bilgi|bilgiler|bilgisi|numarası|referansı|adresi|soyad)( d[ae])? )(gerekiyor|gerekli~|gerekmekte~|lazım|eksik|kaldı)$|^(gerekli|gereken|eksik) bilgiler$`,
      "nedir|nelerdir|neydi|ne (olsun|olacak~|olur(du)?|olmalı~)|(ne|kaç|kaçtı|kaçtır)(?=( peki| acaba| efendim)?$)(?<!saat kaç)|var ?mı(dır|ydı)?",
      "(belirt|söyle|paylaş|ilet)me(diniz|mişsiniz)$|varsa( lütfen)? (söyley|belirt|ilet|paylaş)[ae]bilirsiniz$",
    ],
    question: [
      `${PARTICLE}|~(rm[iu]s[iu]n[iu]z|yormusunuz|[ae]y[iu]mm[iu])|uygunmu|doğrumu|(?<!bir |her |birkaç )${WH}(?! yazık| güzel| demek| mutlu| olur olmaz)`,
    ],
    statement: [
      "~([dt][iu][mk]|[dt][iu]r|[lnrş][dt][iu]|yor|yoru[mz]|m[iu]ş|[ae]c[ae][kğ]([iu][mz])?|[ae]bilir(i[mz])?|m[ae]kt[ae])$(?<!yardım)",
      "~(yors[iu]n[iu]z|[ae]c[ae]ks[iu]n[iu]z|[aeiu]rs[iu]n[iu]z|[aeiu]rd[iu]n[iu]z|rs[ae]n[iu]z|[iu]rs[ae]|[ae]l[iu]m|[ae]y[iu]m)$",
      "(var|yok|mevcut|dolu|müsait|uygun|boş|kapalı|açık|değil|hazır|tamam|teşekkürler|ederi[mz]|geldiniz|seçtiniz|sağ olun|olsun|olur)$",
    ],
    nonRequest: [
      "çekinme(den|yin~)|isterseniz (bize|bana|buradan)( \\w+)? (yaz|ulaş)abilirsiniz",
      "NUMBER (adres|numara|hatt)~…(yaz|ilet|gönder)[ae]bilirsiniz",
      "haber ver(in|iniz|meniz ~)|kargoya ver(in|iniz)|(bilemiyorum|bilmiyorum|söyleyemem)$",
      "nasılsınız|(ne zaman|hangi \\w+|nasıl|ne) (isterseniz|dilerseniz|olursa)|her zaman|önceden|NUMBER (saat|gün) önce~|paylaşmayın~",
      `(${WH}|ne zaman)…(not (ettim|aldım)|anladım|kaydettim|kontrol ediyorum|(?<=[dt][iu]ğ[iu]n[iu] (hemen )?)kontrol edeyim|bakıyorum|(?<=([dt][iu]ğ[iu]n[ae]|hemen|bir) )bakayım|bildireceğ~|bağlı~|göre değiş~)$`,
      "(buradan|bana|bize|tekrar) (yazabilirsiniz|yazmanız yeterli~)(?<=^(.{0,60}(için|zaman|olursa|durumunda) )?(buradan|bana|bize|tekrar) \\w+( \\w+)?)",
    ],
    conditional: [
      "eğer|olursa|~(ys|[iu]rs|ars|ers)[ae](n[iu]z)?(?<!(yaz|söyle|belirt|paylaş|ilet|ver)~)|durumunda|halinde",
    ],
    rejection: [
      "geçersiz~|hatalı~|eksik~|yanlış~|geçerli (değil|görünmüyor)~|bulamadım|anlayamadım|al(a)?madım|eşleşmiyor",
    ],
    unavailable: [
      "maalesef|malesef|ne yazık|üzgünüm|üzülerek|dolu(dur|ymuş)?|başarısız~|(müsait|uygun|mümkün|mevcut) (değil|olmad|olmuyor)~|(yer|masa|oda|müsaitli|boşlu)~ (yok|kalma|bulunm)~|~[ae]m[aeiu](d[iu][mk]?|yor~|m[ae]kt[ae]~)",
    ],
    retry: [
      "(başka|farklı|alternatif|daha (kısa|az|erken|geç))…(dene|bak|seç|ol|tercih e|düşün|kontrol e|ara|yap|ayır|ayarla)~(bilir|[ae]lim|[ae]yim|rs[ae]n|meniz|meyi|yin)~",
      "(gün|tarih|saat|konakla|kal)~…(değiştir|kısalt|azalt|değişiklik yap|değişikliği(yle| ile)( tekrar)? dene)(y?[ae]bil~|[aeiu]rs[ae]n~|[ae]l[iu]m|m[ae](k|y[iu]|n[iu]z~))( (veya|ya da)( \\w+){1,3})?",
    ],
    closing: [
      "^başka$|hepsi bu( kadar)?|sormak istediğiniz",
      "aklınıza takılan",
      "(değiştirmek|düzeltmek|eklemek) istediğiniz( \\w+)? bir (şey|bilgi|yer|nokta)~",
      "(başka|farklı|diğer)( herhangi)?( bir)? (şey|konu|husus|isteğ|istek|arzu|soru|işlem|talep|taleb|ihtiyac|yardım)~|başka birşey~|başka (nasıl|ne konuda)",
      "(başka|daha fazla) (yardım|bilgi (ister|ya da|almak))~|yardım(cı ol| ed)[ae]bileceğim…(şey|konu)~|yardıma ihtiyacınız var",
    ],
    opening: ["(nasıl|ne konuda|hangi konuda) (yardım|destek)~|(sizin için )?ne yapabilirim|ne yapmak ist~"],
    confirmation: [
      "(rezervasyon|randevu)~…yardımcı olmamı ister|(numara|telefon|posta|adres)~ NUMBER m[iu]~",
      `(doğru|uygun|tamam|(?<!(isteğiniz|tercihiniz|konusunda yardımcı) )olur|uyar|uyuyor|değil|öyle|emin|onaylıyor|onaylar|onay veriyor|onay verir|kabul ediyor|uygun olur|geçerli|iyi)( görünüyor| gözüküyor)? ?${PARTICLE}|(doğru|uygun)(dur)?$`,
      `${PROCEED}(y?[ae](y[iu]m|l[iu]m|bilir)|[iu]l[s][iu]n|[iu]?yor|m[ae](m[iu]|m[iu]z[iu]|k) (ist~|arzu eder)) ?${PARTICLE}`,
      `(rezervasyon|randevu|bilet) (ister|düşünür) ${PARTICLE}|istediğiniz[ed]~ emin|doğru anla~`,
      `(bilgileri|özeti|detayları|${TASK})~ (teyit|kontrol) ed~|(doğruluğunu|olduğunu|olmadığını) (teyit|kontrol|doğrula|onayla)~|NUMBER…(teyit ed|doğrula)~`,
    ],
    confirmationPrompt: [
      'onaylayın~|onaylarsanız|onaylıyorsanız|onay verirseniz|onayınız[ıa] (bekl|rica|al|ihtiya)~|onaylamanız (yeterli|gerek)~|(evet|onay|onaylıyorum)"? (yaz|de|di)~',
      `(isterseniz|dilerseniz|uygunsa|doğruysa)(?! (başka|farklı)( bir)? (gün|tarih|saat))…${PROCEED}y?[ae](bilirim|l[iu]m|y[iu]m)`,
    ],
    proposal: [
      "(iste|gel|düşün|ol|uy|al|yap|dene|yaz|ayır|müsait|uygun|kastet|kasted|demiş)~|ne dersiniz|nasıl|yani|o (zaman|halde)|yerine",
      "(randevu|rezervasyon|masa|oda|kişi|gece|sabah|öğle|akşam|saat|giriş)~|sonra|dr \\w+( \\w+)? ile",
    ],
    addOn: ["hatırlat~|sms|bülten~|sigorta~|otopark~|kahvaltı~|transfer~|mama sandalyesi|ekstra|bekleme liste~|ekle~"],
    choice: [
      "hangi(si|leri)~|hangi (seçene|seans|alternatif)~|(birini|birisini) (seç|tercih)~|(bunlardan|seçeneklerden) biri~|seçiminizi",
    ],
    alternatives: ["(DATE|TIME)( \\w+){0,2},? (m[iu]|veya|ya da|yoksa)…(DATE|TIME)"],
    interrogative: [`(?<!bir |her )(?!ne dersiniz|nasıl( olur)?$)${WH}(?! yazık)|olup olmadığı~`],
    foreignQuestion: [
      "(ne zaman|hangi (gün|tarih)~|kaç gün~)…(doğdu|(satın|teslim) al[dm]|aldınız|almıştınız|verdiniz|vermiştiniz|başladı|ulaştı|geldi|oldu(?!ğ)|edildi)~|ne zamandır|ne zamandan beri|kaç gündür|en son ne zaman|kaç gün önce",
      "(ne zaman|hangi (gün|tarih)~) çıkış",
      "(numarasını|bilgisini|telefonunu|saatini|saatlerini)( d[ae])?( (öğrenmek|bilmek|vermemi|söylememi))? ister",
    ],
    when: ["ne zaman~|(uygun|müsait)( bir| olduğunuz)? zaman~|hangi zaman~(?! dilim| aralı)|müsaitliğiniz~"],
    travel: [
      "giriş~|konakla~|kal(ma|aca)~|seyahat~|dön~|tatil~|oda~|itibaren|teslim~|yolculu~|uçuş~|otel~|yerleş~|check-? ?in~|(?<!zamana )kadar",
    ],
    timeOfDay: [
      "taksi~|en erken ne zaman çık~|orada olma~|ulaş(mak|man)~|alınma~|hareket e~|var(mak|ma[nmy]|acak|ış)~|kalk~|(?<!(otel|oda)~ (ne zaman )?)ayrıl(mak|acak|ma[ny])~|hangi gün~",
    ],
    modifier: ["(?<!(saat|gün|tarih)~ (ile )?)ilgili|ait|göre|kayıtlı"],
    purpose: [
      "(?<!sizin |(kaç|hangi) \\w+ |^(saat|gün|tarih)~ )için|için(?= .{0,40}(adınız|isminiz|telefon|numara|posta))",
      "üzere|amacıyla|önce|~[ae]bilmemiz|(?<=(mak|mek) )adına|aldım|kaydettim|ettim|teşekkürler|~[iu]yorum|~(ys|rs)[ae](n[iu]z)?|olmazsa|sakıncası yoksa",
    ],
    ownItem: [`~${YOUR}([iuae]|l[ae])?( d[ae])?$|soyad~$`],
    foreignPrefix: [
      "doğum|kullanma|kullanım|satın alma|sipariş|fatura|(son|önceki) (ziyaret|muayene|randevu|kontrol|geliş|adet)|çalışma|acil durum",
      "kullanıcı|firma|şirket|işletme|ürün|otel|restoran|doktor|hekim|anne|baba|kızlık|hayvan|üzerindeki",
      `(?!${TASK}|yolculu|seyahat|kalkış|yeme[kğ]|kayd|ziyaret|konaklama|seans|muayene|geliş|giriş|varış|tren|taksi|uçuş|görüşme|kendi|sahib|hasta|misafir|kişi|müşteri)~(${YOUR}[iu]n|[iu]n[iu]n)( (tam|cep))?`,
      "(doktor|hekim|otel|restoran|ürün|çocuğ|hayvan|firma|şirket|kart)n?[iu]n",
    ],
    foreignSuffix: ["(ile|yoluyla)? ?(hatırlat|bildirim|bilgilendir)~|dilimi ayarı|model~|marka~"],
    otherDetail: ["kullanıcı adı~|(müşteri|üye|üyelik|hesap|kimlik) (numara|no)~|posta kodu~|doğum tarihi~"],
    placeholder: ["bilgi~|detay~|ayrıntı~|şunlar~|aşağıdaki~|soru~|form~"],
    filler: [
      "bu|bazı|iki|üç|dört|kaç|tane|ek|kısa|küçük|temel|gerekli|gereken|eksik|kalan|kişisel|diğer|yukarıdaki|sırasıyla|tek|mesajda|biraz|fazla|randevu|rezervasyon|ufak|yer|alan|ise|hızlıca|kısaca|geriye|tarafıma|tarafımıza|buraya|buradan",
      "için|benim",
      "bir|de|da|lütfen|acaba|peki|tam|tekrar|yeniden|sadece|yalnızca|önce|bana|bize|benimle|bizimle|sizden|sizin|size|siz|efendim|şimdi|son|olarak|hemen|şu|birkaç|daha",
      `${PARTICLE}|kalkış|varış|ayrılış|çıkış|tercih~|uygun|olan|rica`,
    ],
    blank: ["belirtilmedi|bekleniyor|eksik|gerekli|bilinmiyor|yok|henüz \\w+|lütfen \\w+|\\w{3,24}n[iu]z"],
    completion: [
      "(randevunuzu|rezervasyonunuzu) aldı[mk]|her ?şey (hazır|tamam|onaylandı)|^kaydınız hazır$|^onaylandı$|(hepsini|her ?şeyi) hallettim",
      "sizi bekliyor olaca~|(koltuğunuz|masanız|odanız)…TIME…hazır olacak",
      "sizi…(takvime|programa|listeye) (ekledi|yazdı)[mk]|^(onay|rezervasyon|randevu) (kodunuz|numaranız):? \\w*(\\d|NUMBER)\\w*|^(kargo|kurye)…ayarlandı",
      `${OWN_TASK}(?! (için|ile|saat|tarih|gün|talebi|bilgi|detay|özet|numara)[a-z]*)(…)? (${PASSIVE_DONE}|${ACTIVE_DONE})`,
      `${OWN_TASK} (onaylı|tamam)(d[iu]r)?$|${TASK} (başarıyla )?(tamamlandı|oluşturuldu|onaylandı)`,
    ],
    completionGuard: [
      `~m[ae]k için|(?<!${OWN_TASK} |(başarıyla|için|adına|olarak|DATE|TIME|de|da) )(yap|başlat|alın)~$`,
      `${PARTICLE}|değil~|henüz|zaten|daha önce|önceden|maalesef|ne yazık|geçici~|(dakika|saat)lığına|boyunca|ön (rezervasyon|kayıt)~|eğer|başkası~|başka bir|tarihinde (oluşturul|veril|alın|yapıl)~(?<=sipariş.{0,80})|görünüyor|gözüküyor`,
      `(ad|soyad|ism|isim|numara|telefon|posta|adres|bilgiler|not|tercih|saat|tarih)[iu]?${YOUR}[iu]?(…)? (${PASSIVE_DONE}|${ACTIVE_DONE})|not (alındı|edildi)|(?<!bekliyor |hazır )(sayıl|ol)(ur|acak|maz)~`,
    ],
    foreignHeading: ["(ürün|hayvan|otel|doktor|restoran|seçenek)~( (bilgi|detay)~)?:$"],
    title: ["(dr|dt|doktor~|prof|uzm)\\.?( \\w+){1,3}$"],
    nameLabel: [
      "((hasta|misafir|müşteri) )?(ad|adı|adınız|isim|ismi|isminiz)(( ve | ?[-/] ?| )?soy(ad|adı|adınız|isim|ismi))?|hasta|misafir|müşteri|(randevu|rezervasyon|kayıt) sahibi",
    ],
    surnameLabel: ["soy ?(ad|adı|adınız|isim)"],
    beforeName: ["müşteri|misafir|hasta"],
    afterName: ["(adına|ismine|adıyla|ismiyle)(?!…(teşekkür|özür|hoş geldiniz|yardımcı|diler)~)"],
    nonName: [
      `dr|doktor|dt|otel~|restoran~|klini~|salon~|ekib~|sayın|bey|hanım|~[iu]m[iu]z|[a-z]{2}~[aeiu]${YOUR}~|randevu~|rezervasyon~|kim~|tamam~|harika|evet|peki|sizin|siz`,
    ],
  },
  fieldQuestions: {
    name: ["kim(in)? (adına|ismine|üzerine)|hangi (ad|(isim|ism|ad[aıl])~)|kiminle görüş~|nasıl hitap|kim(in)? için"],
    phone: ["hangi (telefon|cep|numara)~|(size|sizinle) (telefonla )?nasıl (ulaş|iletişim)~"],
    email: ["hangi (e-? ?posta|e?-?mail)~"],
    orderId: ["hangi sipariş~"],
    date: [
      `ne gün~|(gün|tarih)[iu]${YOUR} hangisi~`,
      `hangi ((?!saat)\\w+ )?${DAY}|(günler|tarihler)~ hangi~|(gün|günü|tarih|tarihi) hangisi~|ayın kaçı~`,
      `(başka|farklı|alternatif)( bir)? ${DAY}|(gün|tarih)~(?= değiş(tir|ikli[kğ]i? yap))`,
    ],
    time: [
      "kaç (gibi|sular~)|kaçtaki|hangi (vakit|vakt)~",
      `(sabah|öğle)~( \\w+)? m[iu]|hangi ((?!gün|tarih)\\w+ )?${HOUR}|saat(i|ler~| dilimi)? (kaç~|hangi~)|kaç(ta|a|tan|la)|saat~ kaç(?! ${PEOPLE})`,
      `(başka|farklı|alternatif|daha (erken|geç|ileri))( bir)? ${HOUR}|saat~(?= değiş(tir|ikli[kğ]i? yap))|(başka|farklı|hangi)( bir)? zaman (dilim|aralı)~`,
    ],
    partySize: [
      "kaç (yer|rezervasyon)|kaç (tane|adet)(?= (ayır|ol|al|ist|lazım|gerek)~)",
      `kaç (adet |tane )?(\\w+ )?${PEOPLE}~|kaçınız|ne kadar kalabalık~`,
    ],
    nights: [
      "kaç akşam~|ne (kadarlık|uzunlukta)( bir)? konakla~|konakla~ ne kadar sür~|daha (kısa|uzun)( bir| süreli)? (konakla|kal)~|daha kısa( bir)? süre(?!de)~|daha az (gün|gece)~",
      "kaç (gece|gün)~|(konakla|süre)~ kısalt~|(?<=^|konaklama )süresini değiştir~|ne kadar( süre~| uzun| zaman)? (kal(?!abalık|k)|konakla)~|(konaklama|kalış|rezervasyon) süre~ ne kadar|ne kadar süre(li|liğine|yle| için)",
    ],
  },
  fieldNouns: {
    name: [
      `(soy ?)?(ad|ism|isim)(lar|ler)?ı${YOUR}(ı|la|le)?(-soyad~)?|adınıza$|isminize$|ad[ıi]? ?[-/]? ?soyad~|soyad~|soyis~|^(müşteri|hasta|(kayıt|randevu|rezervasyon) sahibi)$`,
      "(?<=^|(tam|bir|hasta|hastanın|misafir|misafirin|müşteri|sahibinin|kişinin|rezervasyon|randevu|lütfen|sadece|önce|olarak|peki) )(ad|adı|adını|isim|ismi|ismini|isme)",
    ],
    phone: [
      "(cep )?telefon(?!la|dan|da\\b)~( (numara|no)'?~)?|(cep|gsm|tel|whatsapp)( (numara|no)~)?|(iletişim|irtibat) (numara|no|bilgi)~",
      "(?<=^|(bir|~[ae]c[ae]ğ[iu]m([iu]z)?|lütfen|peki|olarak|sadece) )numara(nız~|yı|ya)?",
    ],
    email: ["(e-? ?posta|e-? ?mail|mail|elektronik posta)~( adres~)?"],
    orderId: ["sipariş~ (takip )?(numara|no|kod|id|referans)'?~|^sipariş$"],
    date: [`(?<!(NUMBER|iyi|her|az|birkaç|(?<!yola )çıkış) )${DAY}(?! sayı)|giriş$`],
    time: [`(?<!(NUMBER|birkaç) )${HOUR}|(?<!(o|her|aynı) )zaman(ı|lar)~|(?<=^|bir )zaman$|vakt~|vakit`],
    partySize: [
      `${PEOPLE}(l[ae]r)?(n?[iu]n)? (sayı|aded|miktar)~|^(kalacak |gelecek )kişi$|^kişi bilgi~|^(toplam )?(kişi|yetişkin)$`,
    ],
    nights: [
      "(gece|gün) (sayı|aded)~|(konakla|kalış|kalma|kalaca|kalınaca|rezervasyon)~ (süre|uzunlu)~|^süre(si|sini|nizi)$|kalma~ (istediğiniz|düşündüğünüz|planladığınız) süre~|^(toplam )?gece$",
    ],
  },
};
