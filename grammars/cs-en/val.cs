hubení muži hledají ženu .
malý mladý kuchař volá hladovou krávu .
unavená mladá kočka pozoruje veselé medvědy .
chlapec čeká za tlustým mužem .
hubená kočka pozoruje rychlou lišku .
pes běží před hladovou veselou opicí .
tlustá rychlá žena čeká před hladovou zdravou ženou .
student volá veselého doktora .
hladový tlustý student čeká za rychlou sestrou .
hubený student volá tlustého mladého chlapce .
tlusté malé krávy hledají kočku .
žena volá mladou hladovou kozu .
tlustá mladá sestra krmí zdravé studenty .
rychlý doktor stojí před unavenou kozou .
unavené sestry sedí před unaveným vojákem .
veselý tlustý muž vidí sestru .
hubená kráva hledá tlustou kozu .
unavený chlapec hledá vojáka .
hladový hubený medvěd vidí kočky .
unavení muži vidí rychlé muže za malým studentem .
